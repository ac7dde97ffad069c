import { LabError } from "@/lib/errors";
import { describeOption } from "@/lib/option-names";
import { lockName } from "@/lib/platform/database";
import { quoted } from "@/lib/wording";
import type { ImportSession } from "./import-session";

export async function requireFreeGoldName({ tx, datasetId }: ImportSession, name: string): Promise<void> {
  await lockName(tx, `golds of ${datasetId}`);
  if (await tx.gold.findUnique({ where: { datasetId_name: { datasetId, name } } }))
    throw new LabError(
      "conflict",
      `The dataset already has another gold named ${quoted(name)}. Give this one a name of its own (${describeOption("name")}).`,
    );
}

/**
 * Says what a new gold means for the default. The first raw judgements take that place from imported means.
 * Where there were raw ones already, someone chose the means, and that stands.
 */
export async function announceGold(
  session: ImportSession,
  name: string,
  { isOfPeoplesJudgements }: { isOfPeoplesJudgements: boolean },
): Promise<void> {
  const { tx, datasetId, changes } = session;
  const golds = await tx.gold.findMany({
    where: { datasetId },
    include: { studies: { select: { study: { select: { source: true } } } } },
  });
  const gold = golds.find((other) => other.name === name)!;
  const former = golds.find(({ isDefault }) => isDefault);
  const hadJudgements = golds.some(
    (other) =>
      other !== gold &&
      other.kind !== "means" &&
      other.studies.some(({ study }) => study.source !== "simulated"),
  );

  if (former === gold) changes.push(`Makes ${quoted(name)} the default gold.`);
  else if (former?.kind === "means" && isOfPeoplesJudgements && !hadJudgements) {
    await tx.gold.update({ where: { id: former.id }, data: { isDefault: false } });
    await tx.gold.update({ where: { id: gold.id }, data: { isDefault: true } });
    changes.push(
      `Changes the default gold from the means ${quoted(former.name)} to ${quoted(name)}, which has raw judgements. The means stay as a second gold.`,
    );
  } else {
    const why =
      gold.scoring === "assisted"
        ? "It is model-assisted, so it cannot be the default or evaluate methods."
        : former
          ? `The default stays ${quoted(former.name)}.`
          : "Its raters are simulated, so it is not the default.";
    changes.push(`Adds the gold ${quoted(name)}. ${why}`);
  }
}
