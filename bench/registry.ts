import { annotate, annotateLabOnly } from "./annotate/annotate";
import type { Benchmark } from "./benchmark";
import { bootstrap } from "./bootstrap/bootstrap";
import { burst } from "./burst/burst";
import { corpusScale } from "./corpus-scale";
import { crowd } from "./crowd/crowd";
import { embed } from "./embed/embed";
import { gpu } from "./gpu/gpu";
import { importJudgements } from "./import-judgements";
import { ratingsNeeded } from "./ratings-needed/ratings-needed";
import { scale } from "./scale/scale";
import { word2vecQuality } from "./word2vec/quality";
import { word2vecSpeed } from "./word2vec/speed";

export const BENCHMARKS: Record<string, Benchmark> = {
  annotate,
  "annotate-lab-only": annotateLabOnly,
  bootstrap,
  burst,
  "corpus-scale": corpusScale,
  crowd,
  embed,
  gpu,
  import: importJudgements,
  "ratings-needed": ratingsNeeded,
  scale,
  word2vec: word2vecSpeed,
  "word2vec-quality": word2vecQuality,
};
