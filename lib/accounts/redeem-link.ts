import { randomUUID } from "node:crypto";
import { hashPassword } from "better-auth/crypto";
import { z } from "zod";
import { LabError } from "@/lib/errors";
import { nameSchema } from "@/lib/name-schema";
import { parseInput } from "@/lib/parse-input";
import { db, lockName, type Transaction } from "@/lib/platform/database";
import type { AccessLink } from "@/lib/platform/generated/client";
import { sha256 } from "@/lib/platform/tokens";
import { LONGEST_PASSWORD, SHORTEST_PASSWORD } from "./password-rules";
import { forgetPasswordTries } from "./password-tries";

const passwordSchema = z.object({
  password: z
    .string()
    .min(SHORTEST_PASSWORD, `must be at least ${SHORTEST_PASSWORD} characters`)
    .max(LONGEST_PASSWORD, `must be at most ${LONGEST_PASSWORD} characters`),
});
const personSchema = z.object({
  name: nameSchema,
  email: z.string().trim().toLowerCase().max(254).pipe(z.email("must be an email address")),
});

export type OpenLink = AccessLink & { user: { email: string } | null };

/** Looking at a link does not use it up, so a mail program's preview does no harm. */
export function findOpenLink(token: string, tx: Transaction = db()): Promise<OpenLink | null> {
  return tx.accessLink.findFirst({
    where: { tokenHash: sha256(token), expiresAt: { gt: new Date() } },
    include: { user: { select: { email: true } } },
  });
}

/** Makes the account, or sets its new password. Returns the address to sign in with. */
export async function redeemLink(token: string, input: unknown): Promise<{ email: string }> {
  const spent = new LabError("not-found", "This link has been used or has expired.");
  // Hashing is slow on purpose, so strangers are turned away before it.
  if (!(await findOpenLink(token))) throw spent;
  const password = await hashPassword(parseInput(passwordSchema, input).password);

  return db().$transaction(async (tx) => {
    await lockName(tx, "team");
    const link = await findOpenLink(token, tx);
    if (!link) throw spent;
    await tx.accessLink.deleteMany({ where: { OR: [{ id: link.id }, { purpose: "setup" }] } });

    if (link.userId) {
      await tx.account.updateMany({ where: { userId: link.userId }, data: { password } });
      await tx.session.deleteMany({ where: { userId: link.userId } });
      // Whoever knew the old password could have made one.
      await tx.apiToken.deleteMany({ where: { userId: link.userId } });
      await forgetPasswordTries(link.user!.email, tx);
      return link.user!;
    }
    const { name, email } = parseInput(personSchema, input);
    if (await tx.user.findUnique({ where: { email } }))
      throw new LabError("conflict", "An account with this address exists already. Sign in instead.");
    const id = randomUUID();
    await tx.user.create({
      data: {
        id,
        name,
        email,
        role: link.role!,
        accounts: { create: { providerId: "credential", accountId: id, password } },
      },
    });
    await forgetPasswordTries(email, tx);
    return { email };
  });
}
