// What the lab asks of a model, wherever it runs. Callers pass a batch at a time and cache between batches.

export interface LoadedModel {
  /** Names the exact weights and any precision below fp32, or the server's model. It is part of every cache key. */
  revision: string;
  /** Where the work really runs. */
  device: "cpu" | "cuda" | "remote";
  /** Why the model runs on the CPU although the machine has an NVIDIA driver. */
  cpuFallbackReason?: string;
  /** How many inputs one call should be given. */
  batchSize: number;
  /** What a server calls its model, without any folder. */
  servedName?: string;
  /** The parameters that a server has refused so far, and that are left out from then on. */
  refused?: ReadonlySet<string>;
}

/**
 * The result for one input, or why there is none. A back end throws only
 * where no other input would fare better, as with a refused key.
 */
export type Outcome<Result> = Result | Failure;

export interface Failure {
  failed: string;
  /** The server failed, and not the input, so a later request may succeed. */
  isTransient?: true;
}

export function isFailure(outcome: unknown): outcome is Failure {
  return typeof outcome === "object" && outcome !== null && "failed" in outcome;
}

/** Hears what share of a model's files has arrived. */
export type OnDownload = (share: number) => void;

/** A PNG, JPEG or WebP file. */
export type Picture = Uint8Array;

export interface TextEncoder extends LoadedModel {
  embedTexts(texts: string[]): Promise<Float32Array[]>;
}

/** Sees inside a text, which is given as pieces that follow each other with spaces between. */
export interface PieceEncoder extends TextEncoder {
  /** For each text, the mean of each piece's tokens. A piece without any is all zeros. */
  embedPieces(texts: string[][]): Promise<Float32Array[][]>;
}

export interface ImageEncoder extends LoadedModel {
  embedPictures(pictures: Picture[]): Promise<Outcome<Float32Array>[]>;
}

/** CLIP: texts and pictures in one space, not scaled to unit length. */
export type DualEncoder = TextEncoder & ImageEncoder;

/** FLAVA: one vector for a text and a picture together. */
export interface JointEncoder extends LoadedModel {
  embedPairs(pairs: { text: string; picture: Picture }[]): Promise<Outcome<Float32Array>[]>;
}

/** One message from the user. */
export interface Question {
  text: string;
  picture?: Picture;
}

export interface Reply {
  text: string;
  /** The reply ran into `mostTokens`. */
  isTruncated: boolean;
}

export interface WeighedAnswer {
  /** The likeliest reply, or its start. */
  text: string;
  /**
   * For each of the answers asked about, the probability that the reply begins with it, in any
   * case and with or without a space before. Null where the server gives no log-probabilities.
   */
  probabilities: number[] | null;
}

export interface ChatModel extends LoadedModel {
  reply(
    requests: (Question & { mostTokens: number; temperature: number; seed: number })[],
  ): Promise<Outcome<Reply>[]>;
  weighAnswers(questions: Question[], answers: string[]): Promise<Outcome<WeighedAnswer>[]>;
}

/** What is left out takes the model's own default. */
export interface PaintSettings {
  seed: number;
  size?: number;
  steps?: number;
  guidance?: number;
}

export interface Painted {
  picture: Picture;
  /** The settings that really applied, as far as the back end tells. */
  settings: Partial<PaintSettings>;
  /** The model read only the start of the prompt. */
  isPromptCut: boolean;
}

export interface ImageModel extends LoadedModel {
  paint(prompt: string, settings: PaintSettings): Promise<Outcome<Painted>>;
  /**
   * Repaints `source` at each strength in turn, with the same noise, and yields one outcome for each.
   * `strength` is the one that really applied. Absent where the back end has no strength.
   */
  sweep?: (
    prompt: string,
    source: Picture,
    strengths: number[],
    settings: PaintSettings,
  ) => AsyncIterable<Outcome<Painted & { strength: number }>>;
}

export const SERVER_PROTOCOLS = ["chat", "sdapi", "openai-images"] as const;

/** A model that an admin has registered on another machine. Only a worker may see `apiKey`. */
export interface ServerAccess {
  name: string;
  protocol: (typeof SERVER_PROTOCOLS)[number];
  url: string;
  /** The model's name at the server. Empty where it serves only one. */
  model: string;
  apiKey: string | null;
}
