import { type ChatModel, type Failure, isFailure, type Outcome } from "@/lib/models/back-ends";
import { readDefinitionList, wordingKey } from "@/lib/semantics/definition-list";
import { withoutOwnName } from "@/lib/semantics/gloss";

export const DEFINITIONS_PER_TERM = 3;
export const MOST_TOKENS_PER_DEFINITION = 75;
const MOST_TRIES = 4;
/** The first try is nearly the likeliest reply. Later ones must differ from it. */
const TEMPERATURES = [0.3, 0.7, 0.9, 0.9];
/** Room for three full definitions in a tokenizer that is less thrifty than the one that counts them. */
const MOST_TOKENS_PER_REPLY = 400;

export interface DefinitionRequest {
  term: string;
  prompt: string;
  /** The definitions that the term keeps. New ones must differ from them. */
  kept: string[];
  /** Those that were removed or replaced, and must not come back. */
  retired?: string[];
  seed: number;
}

/**
 * The new definitions of each term. It asks again while a reply is malformed, cut short, too long or repetitive.
 * `onExhausted` is called for each term that still lacks some, unless the cause is a transient server failure.
 */
export async function askForDefinitions(
  chat: Pick<ChatModel, "reply">,
  requests: DefinitionRequest[],
  onExhausted?: (term: string, definitions: string[]) => void,
): Promise<Outcome<string[]>[]> {
  const countTokens = await (tokenCounter ??= loadTokenCounter());
  const terms = requests.map((request) => ({
    ...request,
    found: [] as string[],
    seen: new Set([request.term, ...request.kept, ...(request.retired ?? [])].map(wordingKey)),
    failure: undefined as Failure | undefined,
  }));
  const lacksSome = ({ kept, found }: (typeof terms)[number]): boolean =>
    kept.length + found.length < DEFINITIONS_PER_TERM;

  for (let attempt = 0; attempt < MOST_TRIES; attempt++) {
    // A back end has already retried what failed.
    const open = terms.filter((term) => lacksSome(term) && term.failure === undefined);
    if (open.length === 0) break;
    const replies = await chat.reply(
      open.map(({ prompt, seed }) => ({
        text: prompt,
        mostTokens: MOST_TOKENS_PER_REPLY,
        temperature: TEMPERATURES[attempt]!,
        seed: seed + attempt,
      })),
    );
    for (const [index, term] of open.entries()) {
      const reply = replies[index]!;
      if (isFailure(reply)) term.failure = reply;
      else
        for (const item of readDefinitionList(reply.text, reply.isTruncated)) {
          const text = withoutOwnName(item, term.term);
          if (
            !lacksSome(term) ||
            term.seen.has(wordingKey(text)) ||
            countTokens(text) > MOST_TOKENS_PER_DEFINITION
          )
            continue;
          term.seen.add(wordingKey(text));
          term.found.push(text);
        }
    }
  }
  for (const { term, kept, found, failure } of terms.filter(lacksSome))
    if (!failure?.isTransient) onExhausted?.(term, [...kept, ...found]);
  return terms.map(({ found, failure }) =>
    found.length > 0
      ? found
      : {
          failed:
            failure?.failed ??
            `${MOST_TRIES} replies held no new, numbered definition of at most ${MOST_TOKENS_PER_DEFINITION} tokens.`,
        },
  );
}

let tokenCounter: Promise<(text: string) => number> | undefined;

/** Counts as GPT-4o does, which the paper's limit was put to. */
async function loadTokenCounter(): Promise<(text: string) => number> {
  const [{ Tiktoken }, ranks] = await Promise.all([
    import("js-tiktoken/lite"),
    import("js-tiktoken/ranks/o200k_base"),
  ]);
  const tokenizer = new Tiktoken(ranks.default);
  // Nothing counts as a special token, or a reply that spells one would throw.
  return (text) => tokenizer.encode(text, [], []).length;
}
