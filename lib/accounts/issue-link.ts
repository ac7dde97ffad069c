import { LabError } from "@/lib/errors";
import { db, type Prisma } from "@/lib/platform/database";
import { randomToken, sha256 } from "@/lib/platform/tokens";
import { quoted } from "@/lib/wording";
import { hasMembers } from "./manage-team";
import type { Role } from "./permissions";

const HOUR_MS = 60 * 60 * 1000;
export const INVITATION_DAYS = 7;

// Each function returns the link's path. Only the token's hash is stored, so a link can be shown only once.

/** Null once the lab has an account. */
export async function issueSetupLink(): Promise<string | null> {
  return (await hasMembers()) ? null : issue({ purpose: "setup", role: "admin" }, 24 * HOUR_MS);
}

export function issueInvitation(role: Role, invitedById?: string): Promise<string> {
  return issue({ purpose: "invitation", role, invitedById }, INVITATION_DAYS * 24 * HOUR_MS);
}

export async function issueResetLink(email: string): Promise<string> {
  const user = await db().user.findUnique({ where: { email: email.trim().toLowerCase() } });
  if (!user) {
    const emails = (await db().user.findMany({ orderBy: { email: "asc" } }))
      .map((other) => other.email)
      .join(", ");
    throw new LabError(
      "not-found",
      `No account has the address ${quoted(email)}.${emails && ` The accounts are ${emails}.`}`,
    );
  }
  await db().accessLink.deleteMany({ where: { userId: user.id } });
  return issue({ purpose: "reset", userId: user.id }, HOUR_MS);
}

async function issue(
  link: Omit<Prisma.AccessLinkUncheckedCreateInput, "tokenHash" | "expiresAt">,
  lifetimeMs: number,
): Promise<string> {
  const token = randomToken();
  await db().accessLink.create({
    data: { ...link, tokenHash: sha256(token), expiresAt: new Date(Date.now() + lifetimeMs) },
  });
  return `/welcome/${token}`;
}
