import { z } from "zod";
import type { Member } from "@/lib/accounts/permissions";
import { LabError } from "@/lib/errors";
import { findGold, type GoldInfo } from "@/lib/evaluation/find-gold";
import { refuseAssistedGold } from "@/lib/evaluation/gold-for-evaluation";
import { nameSchema } from "@/lib/name-schema";
import { parseInput } from "@/lib/parse-input";
import { db } from "@/lib/platform/database";
import { randomToken, sha256 } from "@/lib/platform/tokens";

export interface Share {
  id: string;
  note: string;
  createdBy: string;
  createdAt: Date;
  gold: { name: string };
}

/** Only the token's hash is stored, so the link is shown once. */
export async function shareDashboard(
  datasetId: string,
  input: unknown,
  creator: Pick<Member, "id" | "name">,
): Promise<{ path: string }> {
  const { goldId, note } = parseInput(z.object({ goldId: z.uuid(), note: nameSchema }), input);
  const gold = (await findGold(datasetId, goldId))!;
  refuseAssistedGold(gold, "be shared as a dashboard of methods");
  const token = randomToken();
  await db().dashboardShare.create({
    data: { goldId: gold.id, note, createdBy: creator.name, creatorId: creator.id, tokenHash: sha256(token) },
  });
  return { path: `/shared/${token}` };
}

export function listShares(datasetId: string): Promise<Share[]> {
  return db().dashboardShare.findMany({
    where: { gold: { datasetId } },
    orderBy: { createdAt: "asc" },
    select: { id: true, note: true, createdBy: true, createdAt: true, gold: { select: { name: true } } },
  });
}

export async function revokeShare(datasetId: string, id: string): Promise<void> {
  await db().dashboardShare.deleteMany({ where: { id, gold: { datasetId } } });
}

export async function openShare(
  token: string,
): Promise<{ dataset: { id: string; name: string }; gold: GoldInfo }> {
  const share = await db().dashboardShare.findUnique({
    where: { tokenHash: sha256(token) },
    select: { gold: { select: { id: true, dataset: { select: { id: true, name: true } } } } },
  });
  if (!share) throw new LabError("not-found", "This link does not exist, or has been revoked.");
  const { id, dataset } = share.gold;
  return { dataset, gold: (await findGold(dataset.id, id))! };
}
