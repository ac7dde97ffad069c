import { LabError } from "@/lib/errors";
import { db, type Transaction } from "@/lib/platform/database";
import { quoted } from "@/lib/wording";

const LABELS_NAMED = 20;

/** The id of the newest finished version under this label. `namedBy` says where another can be given. */
export async function currentRunId(datasetId: string, label: string, namedBy = "the run"): Promise<string> {
  const runs = await db().run.findMany({
    where: { datasetId, isCurrent: true },
    select: { id: true, label: true },
    orderBy: { label: "asc" },
  });
  const run = runs.find((candidate) => candidate.label === label);
  if (run) return run.id;
  const named = runs.slice(0, LABELS_NAMED).map((other) => quoted(other.label));
  const labels =
    named.join(", ") + (runs.length > LABELS_NAMED ? ` and ${runs.length - LABELS_NAMED} more` : "");
  throw new LabError(
    "invalid",
    `This dataset has no finished run labelled ${quoted(label)}. ${labels ? `Name another as ${namedBy}: it has ${labels}.` : "Run another method first."}`,
  );
}

export interface RunVersion {
  id: string;
  label: string;
  /** An unfinished, failed or cancelled version that was requested by id, while an earlier one is current. */
  isPendingVersion: boolean;
}

/** Finds a run by label or else by id. A label resolves to the current version, if there is one. */
export async function resolveRun(tx: Transaction, datasetId: string, labelOrId: string): Promise<RunVersion> {
  const select = { id: true, label: true, finishedAt: true };
  const findByLabel = (
    label: string,
  ): Promise<{ id: string; label: string; finishedAt: Date | null } | null> =>
    tx.run.findFirst({
      where: { datasetId, label },
      select,
      orderBy: [{ isCurrent: "desc" }, { version: "desc" }],
    });
  const version =
    (await findByLabel(labelOrId)) ??
    (await tx.run.findFirst({ where: { datasetId, id: labelOrId }, select }));
  if (!version) throw new LabError("not-found", `This dataset has no run labelled ${quoted(labelOrId)}.`);
  const current = (await findByLabel(version.label))!;
  const isPendingVersion = version.finishedAt === null && current.finishedAt !== null;
  return { id: isPendingVersion ? version.id : current.id, label: version.label, isPendingVersion };
}
