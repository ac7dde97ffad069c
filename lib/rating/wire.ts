// What the annotator's page and the server say to each other. The page imports this, so it has no dependencies.
import type { Scale } from "@/lib/semantics/vocabulary";
import type { Ending } from "@/lib/studies/endings";
import type { Texts } from "@/lib/studies/texts";

export const LONGEST_COMMENT = 2000;

export interface ChoiceQuestion {
  prompt: string;
  options: string[];
}

/** All that may be known of a study before consent. */
export interface PublicStudy {
  language: string;
  scale: Scale;
  texts: Texts;
  askSentence: boolean;
  allowComment: boolean;
  allowUnknown: boolean;
  showsSweeps: boolean;
  comprehension: ChoiceQuestion | null;
  background: ChoiceQuestion[];
}

export interface SweepView {
  pictures: { url: string; label: string }[];
  none: string;
  enlarge: string;
}

export interface ScreenView {
  /** Changes when an amendment replaces the item. A check or a preview has none. */
  itemId?: number;
  heading: string;
  example?: string;
  pictureUrl?: string;
  /** Takes the place of the one scale's points. */
  sweep?: SweepView;
  isCheck: boolean;
  scales: { prompt: string; low: string; high: string }[];
}

export function picturesOf({ pictureUrl, sweep }: ScreenView): string[] {
  return sweep?.pictures.map(({ url }) => url) ?? (pictureUrl ? [pictureUrl] : []);
}

/** A screen's whole state. A newer one replaces an older one, by session and then counter. */
export interface Answer {
  position: number;
  session: number;
  counter: number;
  /** One for each of the screen's scales. For a sweep it is a pick; see lib/semantics/picks.ts. */
  ratings: (number | null)[];
  skip: "unknown" | "unloaded" | null;
  comment: string;
  sentence: string;
  milliseconds: number;
}

export function isNewer(answer: Answer, other: Answer | undefined): boolean {
  return !other || (answer.session - other.session || answer.counter - other.counter) > 0;
}

export function isComplete(answer: Pick<Answer, "ratings" | "skip"> | undefined): boolean {
  return answer !== undefined && (answer.skip !== null || answer.ratings.every((rating) => rating !== null));
}

/** Names an assignment and proves the right to it. */
export interface Ticket {
  secret: string;
  assignmentId: number;
}

export interface Sitting extends Ticket {
  stage: "rating";
  session: number;
  screens: ScreenView[];
  /** The study's number of item amendments when `screens` was loaded. A preview has none. */
  amendmentCount?: number;
  answers: Answer[];
  needsComprehension: boolean;
  needsBackground: boolean;
}

export interface Farewell {
  stage: "ended";
  ending: Ending;
  code: string;
  /** Those of their other finished assignments, where each has its own. */
  earlierCodes?: string[];
  returnUrl: string | null;
  /** Present for someone who has answers to withdraw. */
  ticket?: Ticket;
  mayRepeat?: boolean;
}

export type Visit = { stage: "consent"; secret: string } | Sitting | Farewell;

export type AmendedScreens = Required<Pick<Sitting, "screens" | "amendmentCount">>;

/**
 * `stored` comes only after the commit. `session` is the newest, which may be another window's.
 * `amended` is present if the save's `amendmentCount` is out of date.
 */
export type SaveResult = { stage: "stored"; session: number; amended?: AmendedScreens } | Farewell;

export type ComprehensionResult = { stage: "passed" | "retry" } | Farewell;

/** The parameters of the address at which the annotator arrived. */
export type Query = Record<string, string>;

/** Each call's input and output. Every one is safe to repeat. */
export interface RatingCalls {
  arrive(input: { query: Query }): Promise<Visit>;
  decline(input: { query: Query }): Promise<Farewell>;
  /** `after` is the finished assignment of someone who asks for another. */
  join(input: { query: Query; secret: string; consent: string; after?: number }): Promise<Sitting | Farewell>;
  comprehension(input: Ticket & { option: number }): Promise<ComprehensionResult>;
  background(input: Ticket & { options: (number | null)[] }): Promise<unknown>;
  save(input: Ticket & { answers: Answer[]; amendmentCount?: number }): Promise<SaveResult>;
  /** Gives the sitting back if the server lacks an answer. */
  finish(input: Ticket): Promise<Sitting | Farewell>;
  withdraw(input: Ticket): Promise<Farewell>;
}
