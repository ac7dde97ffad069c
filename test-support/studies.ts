import { db } from "@/lib/platform/database";
import { arrive } from "@/lib/rating/arrive";
import { finish } from "@/lib/rating/finish";
import { join } from "@/lib/rating/join";
import { textsOf } from "@/lib/rating/present";
import { saveAnswers } from "@/lib/rating/save-answers";
import type {
  Answer,
  Farewell,
  Query,
  SaveResult,
  ScreenView,
  Sitting,
  Ticket,
  Visit,
} from "@/lib/rating/wire";
import { createDraft } from "@/lib/studies/drafts";
import { getLaunchedStudy, type LaunchedStudy, planOf } from "@/lib/studies/find-study";
import { launchStudy } from "@/lib/studies/launch-study";
import { listItems } from "@/lib/studies/list-items";
import { PRESETS } from "@/lib/studies/presets";
import type { Protocol } from "@/lib/studies/protocol";
import { importCompounds } from "./import-compounds";

/** A compositionality study of so many made-up compounds, or of a dataset: one rater an item and one check, unless set. */
export async function launch(
  compoundsOrDataset: number | string,
  settings: Partial<Protocol> = {},
): Promise<LaunchedStudy> {
  const datasetId =
    typeof compoundsOrDataset === "number" ? await importCompounds(compoundsOrDataset) : compoundsOrDataset;
  // Keeps the lab's clock running, as a web process does.
  await db().$executeRaw`UPDATE "Installation" SET "lastUpAt" = now() + interval '1 day'`;
  const { protocol } = PRESETS.compositionality;
  const { id } = await createDraft(datasetId, "study", {
    ...protocol,
    ...{ ratersPerItem: 1, checksPerQuestionnaire: 1, ...settings },
  });
  return launchStudy(id, "admin");
}

/** Moves the clock by which places expire, for every study of this test file. */
export async function passMinutes(minutes: number): Promise<void> {
  await db().$executeRaw`UPDATE "Installation" SET "downSeconds" = "downSeconds" - ${minutes * 60}`;
}

/** How many counted judgements each item has, fewest first. */
export async function coverageOf(study: LaunchedStudy): Promise<number[]> {
  return (await listItems(study.id)).map(({ counted }) => counted);
}

export interface Manner {
  /** The point for every scale of an item, or null for "I don't know". */
  rating?: (heading: string) => number | null;
  failsChecks?: boolean;
  milliseconds?: number;
}

/** One browser of an annotator, calling the use cases as the page would. */
export class Rater {
  cookies = new Map<string, string>();
  sitting!: Sitting;
  private counter = 0;

  constructor(
    readonly study: LaunchedStudy,
    readonly query: Query = {},
  ) {}

  get ticket(): Ticket {
    return { secret: this.sitting.secret, assignmentId: this.sitting.assignmentId };
  }

  get items(): string[] {
    return this.sitting.screens.filter(({ isCheck }) => !isCheck).map(({ heading }) => heading);
  }

  async arrive(): Promise<Visit> {
    const { visit, cookie } = await arrive(this.study.linkToken, { query: this.query }, this.cookies);
    this.cookies.set(cookie.name, cookie.value);
    return this.keep(visit);
  }

  async consent(secret: string, after?: number): Promise<Visit> {
    const study = await getLaunchedStudy(this.study.id);
    const { consent } = textsOf(study.protocol, await planOf(study));
    return this.keep(
      await join(study.linkToken, { query: this.query, secret, consent, after }, this.cookies),
    );
  }

  /** Arrives and consents. Gives "rating", or the ending. */
  async begin(): Promise<string> {
    const visit = await this.arrive();
    return outcomeOf(visit.stage === "consent" ? await this.consent(visit.secret) : visit);
  }

  /** A new answer to one screen, not yet sent. */
  answer(position: number, { rating = () => 3, failsChecks, milliseconds = 4000 }: Manner = {}): Answer {
    const screen = this.sitting.screens[position]!;
    const point = screen.isCheck
      ? Math.abs(targetOf(screen) - (failsChecks ? 1 : 0))
      : rating(screen.heading);
    return {
      ...{ position, session: this.sitting.session, counter: ++this.counter, milliseconds },
      ...{ ratings: screen.scales.map(() => point), skip: point === null ? "unknown" : null },
      ...{ comment: "", sentence: "" },
    };
  }

  save(...answers: Answer[]): Promise<SaveResult> {
    return saveAnswers(this.study.linkToken, { ...this.ticket, answers });
  }

  saveAll(manner?: Manner): Promise<SaveResult> {
    return this.save(...this.sitting.screens.map((_, position) => this.answer(position, manner)));
  }

  async finish(): Promise<Sitting | Farewell> {
    return this.keep(await finish(this.study.linkToken, this.ticket));
  }

  /** Answers every screen and finishes. Gives the ending. */
  async complete(manner?: Manner): Promise<string> {
    await this.saveAll(manner);
    return outcomeOf(await this.finish());
  }

  private keep<Result extends Visit>(visit: Result): Result {
    if (visit.stage === "rating") this.sitting = visit;
    return visit;
  }
}

const targetOf = (check: ScreenView): number => Number(/\d/.exec(check.scales[0]!.prompt)![0]);

export function outcomeOf(result: Farewell | { stage: string }): string {
  return "ending" in result ? result.ending : result.stage;
}

/** A newcomer who holds a place. */
export async function seated(study: LaunchedStudy, query?: Query): Promise<Rater> {
  const rater = new Rater(study, query);
  const outcome = await rater.begin();
  if (outcome !== "rating") throw new Error(`Got no place: ${outcome}`);
  return rater;
}

/** A newcomer who has finished. */
export async function finished(study: LaunchedStudy, manner?: Manner, query?: Query): Promise<Rater> {
  const rater = await seated(study, query);
  await rater.complete(manner);
  return rater;
}
