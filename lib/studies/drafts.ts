import { randomInt } from "node:crypto";
import { z } from "zod";
import { getDataset } from "@/lib/datasets/find-dataset";
import { LabError } from "@/lib/errors";
import { freeName } from "@/lib/free-name";
import { nameSchema } from "@/lib/name-schema";
import { parseInput } from "@/lib/parse-input";
import { db, isUniqueViolation, lockName } from "@/lib/platform/database";
import { quoted } from "@/lib/wording";
import { getStudy, type Study } from "./find-study";
import { PRESET_NAMES, PRESETS } from "./presets";
import { type Protocol, protocolSchema } from "./protocol";

const newSeed = (): number => randomInt(1, 1_000_000);

type Origin = Partial<Pick<Study, "source" | "isTrial">>;

/** Takes the name, or the name with the first free number after it. */
export function createDraft(
  datasetId: string,
  name: string,
  protocol: Protocol,
  origin: Origin = {},
): Promise<{ id: string }> {
  return db().$transaction(async (tx) => {
    await lockName(tx, `studies of ${datasetId}`);
    const taken = await tx.study.findMany({ where: { datasetId }, select: { name: true } });
    return tx.study.create({
      data: {
        datasetId,
        name: freeName(name, taken),
        status: "draft",
        source: "recruited",
        protocol: parseInput(protocolSchema, protocol),
        ...origin,
      },
      select: { id: true },
    });
  });
}

export async function createDraftFromPreset(datasetId: string, input: unknown): Promise<{ id: string }> {
  const { preset } = parseInput(z.object({ preset: z.enum(PRESET_NAMES) }), input);
  const { title, protocol } = PRESETS[preset];
  return createDraft((await getDataset(datasetId)).id, title, { ...protocol, seed: newSeed() });
}

/** A draft with the same settings and texts, and none of the participants. */
export async function cloneStudy(id: string): Promise<{ id: string }> {
  const { datasetId, name, protocol, ratersPerItem } = await getStudy(id);
  return createDraft(datasetId, `${name.slice(0, 85)} (copy)`, {
    ...protocol,
    ratersPerItem: ratersPerItem ?? protocol.ratersPerItem,
  });
}

const FROZEN = "This study has been launched, so its settings are frozen. Clone it to change them.";

export async function updateDraft(id: string, input: unknown): Promise<void> {
  const data = parseInput(z.object({ name: nameSchema, protocol: protocolSchema }), input);
  await getStudy(id);
  const { count } = await db()
    .study.updateMany({ where: { id, status: "draft" }, data })
    .catch((error: unknown) => {
      throw isUniqueViolation(error)
        ? new LabError("conflict", `This dataset already has a study named ${quoted(data.name)}.`)
        : error;
    });
  if (count === 0) throw new LabError("conflict", FROZEN);
}
