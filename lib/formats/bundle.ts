// What every reader produces and the one importer stores. `at` says where a record was read, for messages.
import { LabError } from "@/lib/errors";
import type { DeclaredOrigin } from "@/lib/semantics/run-origin";
import type {
  Aspect,
  Category,
  CompoundAspect,
  ConstituentRole,
  Scale,
  Scoring,
} from "@/lib/semantics/vocabulary";
import { cutShort } from "@/lib/wording";
import type { Painting } from "./release/painting";
import type { ReleaseRecord } from "./release/read-release";

export interface SourceFile {
  /** As the user would recognise it, with forward slashes. */
  path: string;
  bytes: Uint8Array;
}

/** A file on disk or in a zip, read only when it is needed. */
export interface FoundFile {
  path: string;
  size: number;
  read(): Promise<Uint8Array>;
  /** The same in pieces, for what may not fit in memory. */
  stream?: () => AsyncIterable<Uint8Array>;
}

export async function loadFile(file: FoundFile): Promise<SourceFile> {
  return { path: file.path, bytes: await file.read() };
}

export interface Located {
  at: string;
}

export interface CompoundRecord extends Located {
  compound: string;
  modifier: string;
  head: string;
  category: Category | null;
  frequency: number | null;
  example: string | null;
  /** Adds facts to a compound that another record names, so it is no repeated row. */
  isRestated?: boolean;
}

export interface ConcretenessRecord extends Located {
  term: string;
  value: number;
}

export interface DefinitionRecord extends Located {
  term: string;
  position: number;
  text: string;
  source: string;
}

export interface ImageRecord extends Located {
  term: string;
  name: string;
  origin: "text" | ConstituentRole;
  strength: number | null;
  model: string | null;
  scores: Record<string, number>;
  file: FoundFile | null;
  /** Only a release knows these three. */
  recipe?: Painting;
  isReplaced?: boolean;
  /** The model and the text behind each score, by metric. */
  scoredWith?: Record<string, { model: string | null; text: string | null }>;
}

/** A compound by its text, or one of a term's pictures: without a name, its only one made from text. A sweep goes by its first. */
export type Subject = { compound: string } | { term: string; image: string | null; sweep?: string[] };

export interface JudgementRecord extends Located {
  subject: Subject;
  aspect: Aspect;
  rater: string;
  value: number;
  /** The words that the rater saw, where a release says that they differ from the dataset's. */
  shown?: Record<string, string>;
}

export interface RatingSet {
  /** Null if neither the file nor the user named it. */
  name: string | null;
  question: "compositionality" | "alignment" | "pick";
  scale: Scale;
  source: "imported" | "simulated";
  /** May be too many to hold, and gives the same records each time that it is walked. */
  judgements: Iterable<JudgementRecord>;
  /** About how many there are, for showing progress. */
  expectedCount?: number;
  /** For tables with a row per respondent: each rater's unique identifiers, by rater name. */
  respondentIds?: Map<string, string[]>;
}

export interface MeanRecord extends Located {
  compound: string;
  aspect: CompoundAspect;
  mean: number;
  sd: number | null;
  n: number | null;
}

export interface MeanSet {
  name: string;
  /** False if the name is only the file's. */
  isNamed: boolean;
  scale: Scale;
  isSimulated: boolean;
  /** Where the file says that these are not plain means. */
  scoring?: Scoring;
  means: MeanRecord[];
}

export interface PredictionRecord extends Located {
  compound: string;
  aspect: CompoundAspect;
  score: number;
}

export interface PredictionSet {
  label: string;
  source: string;
  /** What a reader of the results should know, such as that a weight was tuned on the ratings. */
  caveat?: string;
  origin?: DeclaredOrigin;
  /** Of a run that came in a release. */
  earlier?: { method: string; parameters: object; provenance: object; finishedAt: string };
  predictions: PredictionRecord[];
}

export interface VectorSet {
  label: string;
  source: string;
  details: Record<string, string | number>;
  origin?: DeclaredOrigin;
  /** By the term's text. */
  vectors: Map<string, Float32Array>;
}

export interface Bundle {
  /** For a new dataset, where a column of the files names it. */
  language?: string;
  compounds: CompoundRecord[];
  concreteness: ConcretenessRecord[];
  definitions: DefinitionRecord[];
  images: ImageRecord[];
  ratingSets: RatingSet[];
  meanSets: MeanSet[];
  predictionSets: PredictionSet[];
  releases?: ReleaseRecord[];
  vectorSets?: VectorSet[];
  /** What was assumed or left out. */
  notes: string[];
}

export function emptyBundle(): Bundle {
  return {
    compounds: [],
    concreteness: [],
    definitions: [],
    images: [],
    ratingSets: [],
    meanSets: [],
    predictionSets: [],
    notes: [],
  };
}

export function addToBundle(bundle: Bundle, more: Bundle): void {
  const { language, ...lists } = more;
  bundle.language ??= language;
  const append = <Part extends keyof typeof lists>(part: Part): void => {
    const list: unknown[] | undefined = bundle[part];
    bundle[part] = [...(list ?? []), ...(more[part] ?? [])] as Bundle[Part];
  };
  for (const part of Object.keys(lists)) append(part as keyof typeof lists);
}

/** A place or a cause may name something from the file, of any length. */
const LONGEST_PART = 2000;

export function refuse(at: string, cause: string): never {
  throw new LabError("invalid", `${cutShort(at, LONGEST_PART)}: ${cutShort(cause, LONGEST_PART)}`);
}
