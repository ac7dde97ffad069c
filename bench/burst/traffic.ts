import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { httpCalls } from "@/lib/rating/http-calls";
import type { RatingCalls, ScreenView } from "@/lib/rating/wire";
import type { Acknowledged } from "./audit";

export interface SaveInFlight {
  /** False while it waits to be repeated after an earlier failure. */
  isFirstTry(): boolean;
  /** Resolves when it has been answered: true if it had to be sent again. */
  wasCutOff: Promise<boolean>;
}

/** The client's side of the record: what was acknowledged, what is in flight, and how long calls took. */
export class Traffic {
  readonly acknowledged: Acknowledged[] = [];
  readonly inFlight = new Set<SaveInFlight>();
  /** Of calls that were answered at the first try, without the saves that were held for a volley. */
  readonly milliseconds = { join: [] as number[], save: [] as number[], finish: [] as number[] };
  private readonly events = new EventEmitter();
  private held: (() => void)[] | undefined;

  constructor(
    private readonly studyUrl: string,
    private readonly aspects: string[],
    private readonly signal: AbortSignal,
  ) {}

  async untilAcknowledged(judgements: number, signal: AbortSignal): Promise<void> {
    while (this.acknowledged.length < judgements) await once(this.events, "stored", { signal });
  }

  /**
   * Holds new saves back, sends half of them together, and the other half at the first reply.
   * So when it resolves, saves are at every stage from just sent to committed but unanswered.
   */
  async volley(holdMs: number, signal: AbortSignal): Promise<void> {
    const held: (() => void)[] = (this.held = []);
    const release = (count: number): void => held.splice(0, count).forEach((send) => send());
    try {
      do await sleep(holdMs, undefined, { signal });
      while (held.length === 0);
      this.held = undefined;
      release(Math.ceil(held.length / 2));
      await once(this.events, "held save stored", { signal });
    } finally {
      this.held = undefined;
      release(held.length);
    }
    // Lets the requests leave this process.
    await sleep(2);
  }

  /** The page's own client, for one annotator, who makes one call at a time. */
  callsOf(who: Pick<Acknowledged, "annotator" | "isHonest">): RatingCalls {
    let failures = 0;
    let screens: ScreenView[] = [];
    const calls = httpCalls(this.studyUrl, {
      signal: this.signal,
      onConnection: (isConnected) => void (isConnected || failures++),
    });
    const timed = async <T>(
      times: number[],
      call: () => Promise<T>,
    ): Promise<{ result: T; wasRepeated: boolean }> => {
      const [start, failuresBefore] = [performance.now(), failures];
      const result = await call();
      const wasRepeated = failures > failuresBefore;
      if (!wasRepeated) times.push(performance.now() - start);
      return { result, wasRepeated };
    };

    return {
      ...calls,
      join: async (input) => {
        const { result } = await timed(this.milliseconds.join, () => calls.join(input));
        if (result.stage === "rating") screens = result.screens;
        return result;
      },
      finish: async (input) => (await timed(this.milliseconds.finish, () => calls.finish(input))).result,
      save: async (input) => {
        const { held } = this;
        const wasHeld = held !== undefined;
        if (held) await new Promise<void>((send) => held.push(send));
        const failuresBefore = failures;
        const reply = timed(wasHeld ? [] : this.milliseconds.save, () => calls.save(input));
        const save = {
          isFirstTry: () => failures === failuresBefore,
          wasCutOff: reply.then(
            ({ wasRepeated }) => wasRepeated,
            () => false,
          ),
        };
        this.inFlight.add(save);
        const { result } = await reply.finally(() => this.inFlight.delete(save));
        if (result.stage !== "stored") return result;

        for (const { position, ratings } of input.answers) {
          const { isCheck, heading: item } = screens[position]!;
          if (isCheck) continue;
          for (const [index, aspect] of this.aspects.entries())
            this.acknowledged.push({
              ...who,
              assignment: input.assignmentId,
              item,
              aspect,
              value: ratings[index]!,
            });
        }
        this.events.emit("stored");
        if (wasHeld) this.events.emit("held save stored");
        return result;
      },
    };
  }
}
