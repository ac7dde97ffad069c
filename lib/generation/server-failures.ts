import { isLabError } from "@/lib/errors";
import { groupBy } from "@/lib/group-by";
import { type ChatModel, type ImageModel, isFailure } from "@/lib/models/back-ends";
import { plural } from "@/lib/wording";

const MAX_REASONS_LOGGED = 5;

/**
 * Records the transient failures of one job's model servers. It wraps the models, so a job is marked partial
 * however its method or step handles a failure: by omitting a score, averaging the rest or using a fallback.
 */
export class ServerFailures {
  private readonly reasons: string[] = [];

  get count(): number {
    return this.reasons.length;
  }

  /** Lines for the job's log, one for each distinct reason. */
  describe(): string[] {
    return [...groupBy(this.reasons, (reason) => reason)]
      .slice(0, MAX_REASONS_LOGGED)
      .map(([reason, { length }]) => `${plural(length, "request")} failed. ${reason}`);
  }

  async watchChat(opening: Promise<ChatModel>): Promise<ChatModel> {
    const chat = await this.watchCall(opening);
    return {
      ...chat,
      reply: (requests) => this.watchCall(chat.reply(requests)),
      weighAnswers: (questions, answers) => this.watchCall(chat.weighAnswers(questions, answers)),
    };
  }

  async watchImageModel(opening: Promise<ImageModel>): Promise<ImageModel> {
    const model = await this.watchCall(opening);
    const { sweep } = model;
    return {
      ...model,
      paint: (prompt, settings) => this.watchCall(model.paint(prompt, settings)),
      sweep: sweep && ((...args) => this.watchStream(sweep(...args))),
    };
  }

  private async watchCall<Result>(call: Promise<Result>): Promise<Result> {
    try {
      const result = await call;
      for (const outcome of [result].flat()) this.recordOutcome(outcome);
      return result;
    } catch (error) {
      if (isLabError(error) && error.code !== "invalid") this.reasons.push(error.message);
      throw error;
    }
  }

  private async *watchStream<Result>(outcomes: AsyncIterable<Result>): AsyncIterable<Result> {
    for await (const outcome of outcomes) {
      this.recordOutcome(outcome);
      yield outcome;
    }
  }

  private recordOutcome(outcome: unknown): void {
    if (isFailure(outcome) && outcome.isTransient) this.reasons.push(outcome.failed);
  }
}
