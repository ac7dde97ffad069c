import type { Prisma } from "./database";

/** Strips NUL and unpaired surrogates, which jsonb rejects. Truncated text can end in an unpaired surrogate. */
export function toStorableJson(value: object): Prisma.InputJsonValue {
  return JSON.parse(
    JSON.stringify(value, (_, part: unknown) =>
      typeof part === "string" ? part.replace(/[\p{Cs}\0]/gu, "") : part,
    ),
  ) as Prisma.InputJsonValue;
}
