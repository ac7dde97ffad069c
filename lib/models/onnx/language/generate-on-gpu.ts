import { Random } from "@/lib/stats/random";
import type { Reply } from "../../back-ends";
import type { ChatTokenizer } from "./chat-tokenizer";
import { EXPECTED_TOKENS, type SamplingJob } from "./generate";
import type { GpuDecoder, Sequence } from "./gpu-decoder";
import { TokenTree } from "./token-tree";

/** A finished sequence still costs a step's time, so a run ends when fewer than this fraction are unfinished. */
const MIN_ACTIVE_FRACTION = 1 / 4;

interface Draft extends SamplingJob {
  /** One uniform draw for each token of the reply, so that the reply does not depend on where its runs end. */
  draws: number[];
  ids: number[];
  hasEnded: boolean;
}

/**
 * As `generate`, with many tokens in each run. An unfinished reply joins a later run with its tokens as prompt.
 * `cacheTokenCount` bounds sequences × length of the key-value cache, except that one sequence always runs.
 */
export async function generateOnGpu(
  decoder: GpuDecoder,
  tokenizer: ChatTokenizer,
  jobs: SamplingJob[],
  cacheTokenCount: number,
): Promise<Reply[]> {
  const drafts = jobs.map((job): Draft => {
    const random = new Random(job.seed);
    const draws = Array.from({ length: job.mostTokens }, () => random.uniform());
    return { ...job, draws, ids: [], hasEnded: false };
  });
  const isUnfinished = ({ hasEnded, ids, mostTokens }: Draft): boolean =>
    !hasEnded && ids.length < mostTokens;
  for (let queue = drafts.filter(isUnfinished); queue.length > 0; queue = queue.filter(isUnfinished)) {
    const tree = new TokenTree(decoder);
    const { sequences, stepCount } = selectBatch(tree, queue, cacheTokenCount);
    const minActiveCount = Math.ceil(sequences.length * MIN_ACTIVE_FRACTION);
    const sampled = await decoder.sampleTokens(tree.places, sequences, stepCount, minActiveCount);
    sampled.forEach((ids, index) => {
      const draft = queue[index]!;
      for (const id of ids) {
        if (!isUnfinished(draft)) break;
        draft.hasEnded = tokenizer.endsReply(id);
        if (!draft.hasEnded) draft.ids.push(id);
      }
    });
  }
  return drafts.map(({ ids, hasEnded }) => ({ text: tokenizer.decode(ids).trim(), isTruncated: !hasEnded }));
}

/** Adds the first drafts of `queue` to `tree`, as many as fit it and the cache. */
function selectBatch(
  tree: TokenTree,
  queue: Draft[],
  cacheTokenCount: number,
): { sequences: Sequence[]; stepCount: number } {
  const sequences: Sequence[] = [];
  let [maxLength, maxRemaining] = [0, 0];
  for (const { prompt, ids, draws, temperature } of queue) {
    const tokens = [...prompt, ...ids];
    const length = Math.max(maxLength, tokens.length);
    const remaining = Math.max(maxRemaining, draws.length - ids.length);
    const fitsCache =
      (sequences.length + 1) * (length + Math.min(remaining, EXPECTED_TOKENS)) <= cacheTokenCount;
    if (sequences.length > 0 && (!fitsCache || tree.slotsFor(tokens) > tree.free)) break;
    sequences.push({ end: tree.extend(null, tokens), temperature, draws: draws.slice(ids.length) });
    [maxLength, maxRemaining] = [length, remaining];
  }
  const maxStepCount = Math.max(EXPECTED_TOKENS, Math.floor(cacheTokenCount / sequences.length) - maxLength);
  return { sequences, stepCount: Math.min(maxRemaining, maxStepCount) };
}
