import { z } from "zod";
import { LabError } from "@/lib/errors";
import { nameSchema } from "@/lib/name-schema";
import { parseInput } from "@/lib/parse-input";
import { db } from "@/lib/platform/database";
import { randomToken, sha256 } from "@/lib/platform/tokens";
import type { Member } from "./permissions";

/** Lets people and secret scanners tell what a stray token is. */
const PREFIX = "clab_";

export interface ListedToken {
  id: string;
  name: string;
  createdAt: Date;
  lastUsedAt: Date | null;
}

/** Only the token's hash is stored, so it can be shown only once. */
export async function issueToken(userId: string, input: unknown): Promise<{ id: string; token: string }> {
  const { name } = parseInput(z.object({ name: nameSchema }), input);
  const token = PREFIX + randomToken(32);
  const { id } = await db().apiToken.create({ data: { userId, name, tokenHash: sha256(token) } });
  return { id, token };
}

export function listTokens(userId: string): Promise<ListedToken[]> {
  return db().apiToken.findMany({
    where: { userId },
    orderBy: { createdAt: "desc" },
    select: { id: true, name: true, createdAt: true, lastUsedAt: true },
  });
}

export async function revokeToken(userId: string, id: string): Promise<void> {
  const { count } = await db().apiToken.deleteMany({ where: { id, userId } });
  if (count === 0) throw new LabError("not-found", "You have no such token.");
}

/** The owner as they are now, so a change of role or a removal takes effect at once. */
export async function ownerOfToken(token: string): Promise<Member | null> {
  const [owner] = await db().$queryRaw<Member[]>`
    UPDATE "ApiToken" t SET "lastUsedAt" = now() FROM "User" u
    WHERE t."tokenHash" = ${sha256(token)} AND u.id = t."userId" RETURNING u.id, u.name, u.email, u.role::text`;
  return owner ?? null;
}
