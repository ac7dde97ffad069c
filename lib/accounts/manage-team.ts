import { z } from "zod";
import { LabError } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import { db, lockName, type Transaction } from "@/lib/platform/database";
import { type Member, type Role, ROLES } from "./permissions";

export interface MemberShare {
  id: string;
  note: string;
  datasetName: string;
}

export interface Team {
  members: Member[];
  invitations: { id: string; role: Role | null; expiresAt: Date }[];
}

export function readRole(input: unknown): Role {
  return parseInput(z.object({ role: z.enum(ROLES) }), input).role;
}

export async function hasMembers(): Promise<boolean> {
  return (await db().user.count()) > 0;
}

export async function listTeam(): Promise<Team> {
  const [members, invitations] = await Promise.all([
    db().user.findMany({
      orderBy: { createdAt: "asc" },
      select: { id: true, name: true, email: true, role: true },
    }),
    db().accessLink.findMany({
      where: { purpose: "invitation", expiresAt: { gt: new Date() } },
      orderBy: { expiresAt: "asc" },
      select: { id: true, role: true, expiresAt: true },
    }),
  ]);
  return { members, invitations };
}

/** A link from before `creatorId` was stored is attributed by name, to each member who could have created it. */
export function listMemberShares(memberId: string, tx: Transaction = db()): Promise<MemberShare[]> {
  return tx.$queryRaw`
    SELECT s.id, s.note, d.name AS "datasetName"
    FROM "User" u
    JOIN "DashboardShare" s ON s."creatorId" = u.id
      OR (s."creatorId" IS NULL AND s."createdBy" = u.name AND s."createdAt" >= u."createdAt")
    JOIN "Gold" g ON g.id = s."goldId"
    JOIN "Dataset" d ON d.id = g."datasetId"
    WHERE u.id = ${memberId} ORDER BY s."createdAt"`;
}

export async function revokeInvitation(id: string): Promise<void> {
  await db().accessLink.deleteMany({ where: { id, purpose: "invitation" } });
}

export function changeRole(id: string, role: Role): Promise<void> {
  return keepingAnAdmin(async (tx) => {
    // Otherwise a former admin could come back in through an invitation of their own.
    if (role !== "admin") await tx.accessLink.deleteMany({ where: { invitedById: id } });
    return tx.user.updateMany({ where: { id }, data: { role } });
  });
}

/** `revokeShares` also deletes the dashboard links that the member created. */
export function removeMember(id: string, { revokeShares = false } = {}): Promise<void> {
  return keepingAnAdmin(async (tx) => {
    if (revokeShares) {
      // The row lock blocks the foreign key check of a link that the member is creating at this moment.
      await tx.$executeRaw`SELECT FROM "User" WHERE id = ${id} FOR UPDATE`;
      const shareIds = (await listMemberShares(id, tx)).map((share) => share.id);
      await tx.dashboardShare.deleteMany({ where: { id: { in: shareIds } } });
    }
    return tx.user.deleteMany({ where: { id } });
  });
}

async function keepingAnAdmin(change: (tx: Transaction) => Promise<{ count: number }>): Promise<void> {
  await db().$transaction(async (tx) => {
    await lockName(tx, "team");
    if ((await change(tx)).count === 0) throw new LabError("not-found", "There is no such member.");
    if ((await tx.user.count({ where: { role: "admin" } })) === 0)
      throw new LabError("conflict", "The lab needs at least one admin.");
  });
}
