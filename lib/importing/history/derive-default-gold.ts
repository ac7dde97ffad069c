import type { Transaction } from "@/lib/platform/database";
import type { Import } from "@/lib/platform/generated/client";
import { type DefaultGoldRule, loadClaimSets } from "./claims";

interface GoldAttributes {
  defaultRule: DefaultGoldRule;
}

/**
 * The gold that would be the default if no member had chosen one since the import `since`. It replays the rules of
 * `createStudyGold` and `announceGold`, from the default before that import.
 */
export async function deriveDefaultGold(
  tx: Transaction,
  since: Pick<Import, "datasetId" | "position" | "previousDefaultGoldId">,
): Promise<{ id: string; name: string } | undefined> {
  const { datasetId } = since;
  const { isSample } = await tx.dataset.findUniqueOrThrow({ where: { id: datasetId } });
  const laterImports = await tx.import.findMany({
    where: { datasetId, position: { gte: since.position } },
    select: { id: true },
  });
  const owners = new Map(
    (await loadClaimSets(tx, datasetId, { types: ["gold"] })).flatMap(({ importId, scope, owned }) =>
      owned.map(
        ([, , attributes]) => [scope, { importId, ...(attributes as unknown as GoldAttributes) }] as const,
      ),
    ),
  );
  const rows = await tx.gold.findMany({
    where: { datasetId },
    orderBy: { createdAt: "asc" },
    include: { studies: { select: { study: { select: { source: true } } } } },
  });
  const golds = rows.map((gold) => {
    const owner = owners.get(gold.id);
    const sources = gold.studies.map(({ study }) => study.source);
    const isPlain = gold.rule === null && gold.kind !== "frozen" && gold.scoring !== "assisted";
    const isEligible = isPlain && (!sources.includes("simulated") || (isSample && gold.kind === "live"));
    return {
      ...gold,
      defaultRule: owner?.defaultRule ?? (isEligible ? "ifNone" : "never"),
      isLater: laterImports.some(({ id }) => id === owner?.importId),
      hasJudgements: gold.kind !== "means" && sources.some((source) => source !== "simulated"),
    };
  });

  const previous = golds.find(({ id }) => id === since.previousDefaultGoldId);
  let selected = previous;
  for (const [index, gold] of golds.entries()) {
    const replacesMeans =
      selected?.kind === "means" &&
      gold.defaultRule === "overMeans" &&
      (gold.isLater || !previous) &&
      !golds.slice(0, index).some(({ hasJudgements }) => hasJudgements);
    if (selected ? replacesMeans : gold.defaultRule !== "never") selected = gold;
  }
  return selected;
}
