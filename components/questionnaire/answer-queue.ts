import { Refusal } from "@/lib/rating/http-calls";
import {
  type AmendedScreens,
  type Answer,
  type Farewell,
  isNewer,
  type RatingCalls,
  type ScreenView,
  type Sitting,
} from "@/lib/rating/wire";
import type { AnswerStore } from "./answer-store";

/** Long enough to send both ratings of a quick rater, or a word of a comment, in one request. */
const GATHER_MS = 300;

export type AnswerChange = Partial<Pick<Answer, "ratings" | "skip" | "comment" | "sentence">>;

export interface QueueState {
  /** The sitting's screens, with the amendments that the server has reported since. */
  screens: ScreenView[];
  answers: ReadonlyMap<number, Answer>;
  unsent: number;
  /** Another window has a newer session, so what is answered here could be outranked. */
  isOutranked: boolean;
  /** The server refused the answers. They stay in the store. */
  hasFailed: boolean;
  /** The server does not know the assignment, as after the restore of an earlier backup. */
  isUnknown?: boolean;
  farewell: Farewell | null;
}

/** Holds a sitting's answers, and sends each one until the server has acknowledged it. */
export class AnswerQueue {
  private state: QueueState;
  private readonly unsent = new Map<number, Answer>();
  private readonly listeners = new Set<() => void>();
  private counter = 0;
  private amendmentCount: number | undefined;
  private sending: Promise<void> | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly sitting: Sitting,
    private readonly calls: Pick<RatingCalls, "save">,
    private readonly store: AnswerStore,
  ) {
    const answers = new Map(sitting.answers.map((answer) => [answer.position, answer]));
    for (const position of sitting.screens.keys()) {
      // It keeps the session in which it was given, so it cannot undo a later one from another device.
      const waiting = store.get(sitting.assignmentId, position);
      if (!waiting || !isNewer(waiting, answers.get(position))) continue;
      answers.set(position, waiting);
      this.unsent.set(position, waiting);
    }
    this.amendmentCount = sitting.amendmentCount;
    this.state = {
      screens: sitting.screens,
      answers,
      unsent: this.unsent.size,
      isOutranked: false,
      hasFailed: false,
      farewell: null,
    };
  }

  readonly getState = (): QueueState => this.state;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  answerAt(position: number): Answer {
    const ratings = this.sitting.screens[position]!.scales.map(() => null);
    return (
      this.state.answers.get(position) ?? {
        position,
        session: 0,
        counter: 0,
        ratings,
        skip: null,
        comment: "",
        sentence: "",
        milliseconds: 0,
      }
    );
  }

  record(position: number, change: AnswerChange, moreMilliseconds: number): void {
    const before = this.answerAt(position);
    const milliseconds = Math.min(2 ** 31 - 1, before.milliseconds + Math.round(moreMilliseconds));
    const answer = {
      ...before,
      ...change,
      milliseconds,
      session: this.sitting.session,
      counter: ++this.counter,
    };
    this.store.set(this.sitting.assignmentId, answer);
    this.unsent.set(position, answer);
    this.update({ answers: new Map(this.state.answers).set(position, answer) });
    this.timer ??= setTimeout(() => void this.flush(), GATHER_MS);
  }

  /** Resolves once nothing is unsent, or the server will take no more. */
  flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return (this.sending ??= this.sendAll().finally(() => (this.sending = undefined)));
  }

  private async sendAll(): Promise<void> {
    const { secret, assignmentId, session } = this.sitting;
    while (this.unsent.size > 0) {
      const answers = [...this.unsent.values()];
      const result = await this.calls
        .save({ secret, assignmentId, answers, amendmentCount: this.amendmentCount })
        .catch((error: unknown) =>
          this.update({ hasFailed: true, isUnknown: error instanceof Refusal && error.status === 404 }),
        );
      if (!result) return;
      if (result.stage === "ended") return this.update({ farewell: result });
      for (const answer of answers) {
        if (this.unsent.get(answer.position) === answer) this.unsent.delete(answer.position);
        const waiting = this.store.get(assignmentId, answer.position);
        if (waiting && !isNewer(waiting, answer)) this.store.remove(assignmentId, answer.position);
      }
      this.update({ hasFailed: false, isOutranked: result.session > session });
      if (result.amended) this.applyAmendments(result.amended);
    }
  }

  /** An answer given to the old words of a replaced item must not count for the new item, so it is cleared. */
  private applyAmendments({ screens, amendmentCount }: AmendedScreens): void {
    const previous = this.state.screens;
    this.amendmentCount = amendmentCount;
    this.update({ screens });
    for (const [position, { itemId, scales }] of screens.entries())
      if (itemId !== previous[position]!.itemId && this.state.answers.has(position))
        this.record(position, { ratings: scales.map(() => null), skip: null }, 0);
  }

  private update(change: Partial<QueueState>): void {
    this.state = { ...this.state, ...change, unsent: this.unsent.size };
    for (const listener of this.listeners) listener();
  }
}
