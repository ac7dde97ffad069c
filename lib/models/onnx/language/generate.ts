import { Random } from "@/lib/stats/random";
import type { Reply } from "../../back-ends";
import type { ChatTokenizer } from "./chat-tokenizer";
import { drawToken } from "./logits";
import type { Job, Place, TokenTree } from "./token-tree";

/** Room is set aside for this much of a reply. Most end long before their limit. */
export const EXPECTED_TOKENS = 128;

export interface SamplingJob extends Job {
  temperature: number;
  seed: number;
}

interface Draft extends SamplingJob {
  random: Random;
  ids: number[];
  /** Its latest token in the tree. */
  place: Place | null;
  hasEnded: boolean;
}

/** Writes as many replies in step as the cache holds, and starts the next when one ends. Each has its own seed. */
export async function generate(
  tree: TokenTree,
  tokenizer: ChatTokenizer,
  jobs: SamplingJob[],
): Promise<Reply[]> {
  const drafts = jobs.map((job): Draft => ({
    ...job,
    random: new Random(job.seed),
    ids: [],
    place: null,
    hasEnded: false,
  }));
  const waiting = [...drafts];
  let open: Draft[] = [];
  while (open.length + waiting.length > 0) {
    makeRoom(tree, open, waiting);
    for (const draft of open) draft.place = tree.extend(draft.place, draft.ids.slice(-1));
    startWaiting(tree, open, waiting);
    const logits = await tree.logitsAfter(open.map(({ place }) => place!));
    open = open.filter((draft, index) => {
      const token = drawToken(logits[index]!, draft.temperature, draft.random);
      draft.hasEnded = tokenizer.endsReply(token);
      return !draft.hasEnded && draft.ids.push(token) < draft.mostTokens;
    });
  }
  return drafts.map(({ ids, hasEnded }) => ({ text: tokenizer.decode(ids).trim(), isTruncated: !hasEnded }));
}

/** Where replies run longer than expected, the newest wait, and later go on from what they have written. */
function makeRoom(tree: TokenTree, open: Draft[], waiting: Draft[]): void {
  if (open.length === 0) return tree.keepOnly([tree.knownStart(waiting[0]!.prompt)]);
  tree.keepOnly(open.map(({ place }) => place));
  if (tree.free >= open.length) return;
  waiting.unshift(open.pop()!);
  makeRoom(tree, open, waiting);
}

function startWaiting(tree: TokenTree, open: Draft[], waiting: Draft[]): void {
  // One that is already long is taken to grow by half.
  const growthOf = ({ ids: { length }, mostTokens }: Draft): number =>
    Math.min(mostTokens - length, Math.max(EXPECTED_TOKENS - length, length / 2));
  let promised = open.reduce((sum, draft) => sum + growthOf(draft), 0);
  for (let draft = waiting[0]; draft; draft = waiting[0]) {
    const tokens = [...draft.prompt, ...draft.ids];
    promised += growthOf(draft);
    if (open.length > 0 && tree.slotsFor(tokens) + promised > tree.free) return;
    draft.place = tree.extend(null, tokens);
    open.push(waiting.shift()!);
  }
}
