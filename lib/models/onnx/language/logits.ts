import type { Random } from "@/lib/stats/random";

/** A token is drawn only if it is at least this likely, as a share of the likeliest (min-p sampling). */
export const MIN_P = 0.05;

export function likeliestToken(logits: Float32Array): number {
  let best = 0;
  for (let token = 1; token < logits.length; token++) if (logits[token]! > logits[best]!) best = token;
  return best;
}

/** Softmax, for the few tokens that are asked about. */
export function probabilitiesFrom(logits: Float32Array): (token: number) => number {
  const top = logits[likeliestToken(logits)]!;
  let total = 0;
  for (const logit of logits) total += Math.exp(logit - top);
  return (token) => Math.exp(logits[token]! - top) / total;
}

export function drawToken(logits: Float32Array, temperature: number, random: Random): number {
  const best = likeliestToken(logits);
  if (temperature <= 0) return best;
  const top = logits[best]!;
  const least = top + temperature * Math.log(MIN_P);
  const candidates: { token: number; upTo: number }[] = [];
  let total = 0;
  logits.forEach((logit, token) => {
    if (logit >= least) candidates.push({ token, upTo: (total += Math.exp((logit - top) / temperature)) });
  });
  const drawn = random.uniform() * total;
  return candidates.find(({ upTo }) => drawn < upTo)?.token ?? best;
}
