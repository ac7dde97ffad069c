import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import pg from "pg";
import { from as copyFrom, to as copyTo } from "pg-copy-streams";
import { table } from "@/lib/formats/release/markdown";
import type { ImportRecord, UndoReport } from "@/lib/importing/history/import-record";
import type { ImportSummary } from "@/lib/importing/summary";
import { leaseEmbeddedPostgres } from "@/lib/platform/embedded-postgres/lease";
import { Random } from "@/lib/stats/random";
import { plural } from "@/lib/wording";
import type { Benchmark, BenchmarkContext, Measurement } from "./benchmark";
import { TemporaryLab } from "./temporary-lab";
import { megabytesOf, type Usage, watchProcesses } from "./watch-processes";

const RATERS_PER_ITEM = 20;
const COMPOUNDS_PER_RATER = 100;
const MOST_MEGABYTES = 500;
const LEAST_RATIO = 0.25;

type Cost = Pick<Usage, "seconds" | "processorSeconds"> & { peakMegabytes?: number };

export const importJudgements: Benchmark = {
  summary: "a million judgements are imported from one CSV file, beside a bare COPY",
  run,
};

async function run({ small, seed, defer }: BenchmarkContext): Promise<Measurement> {
  const compounds = small ? 200 : 25_000;
  const count = compounds * 2 * RATERS_PER_ITEM;
  const lab = await defer(TemporaryLab.create(), (created) => created.remove());
  const home = lab.env.COMPOUNDLAB_HOME;
  // Held throughout, so that no timing includes starting PostgreSQL or making its tables.
  const { url } = await defer(leaseEmbeddedPostgres(home), (lease) => lease.release());
  const file = join(lab.folder, "judgements.csv");
  await writeFile(file, "pear tart");
  await lab.cli("import", file, "--dataset", "first");
  await writeFile(file, judgementLines(compounds, new Random(seed)));

  async function timeImport(...flags: string[]): Promise<Required<Cost> & { added: number | undefined }> {
    console.error(["compoundlab import", ...flags].join(" "));
    const { result, processes, ...cost } = await watchProcesses(home, () =>
      lab.cli<ImportSummary>("import", file, "--dataset", "many", ...flags),
    );
    return { ...cost, peakMegabytes: megabytesOf(processes), added: result.counts.judgements?.added };
  }
  async function timeUndo(): Promise<Required<Cost> & { removed: string[] }> {
    console.error("compoundlab imports undo");
    const oldest = (await lab.cli<ImportRecord[]>("imports", "list", "--dataset", "many")).at(-1)!;
    const { result, processes, ...cost } = await watchProcesses(home, () =>
      lab.cli<UndoReport>("imports", "undo", oldest.id, "--dataset", "many"),
    );
    return { ...cost, peakMegabytes: megabytesOf(processes), removed: result.removed };
  }
  const details = {
    judgements: count,
    dryRun: await timeImport("--dry-run"),
    import: await timeImport(),
    again: await timeImport(),
    ...(await timeCopies(home, url)),
    undoRepeated: await timeUndo(),
    undo: await timeUndo(),
  };

  const ratio = details.copy.seconds / details.import.seconds;
  return {
    ours: Math.round(count / details.import.seconds),
    peer: Math.round(count / details.copy.seconds),
    ratio: Number(ratio.toFixed(2)),
    unit: "judgements a second",
    meaning: {
      ours: "the whole command: reading, checking, and storing compounds, raters and judgements",
      peer: "a binary COPY FREEZE of the finished rows, sorted and in memory, into the same table",
    },
    failures: [
      (details.import.added !== count || details.copy.rows !== count || details.again.added !== 0) &&
        "The judgements were not stored exactly once.",
      (details.undoRepeated.removed.length > 0 ||
        !details.undo.removed.includes(plural(count, "judgement"))) &&
        "The judgements were not removed by the second undo alone.",
      ratio < LEAST_RATIO && `The import took over ${1 / LEAST_RATIO} times as long as COPY.`,
      details.import.peakMegabytes >= MOST_MEGABYTES && `The import took ${MOST_MEGABYTES} MB or more.`,
    ].filter((failure) => failure !== false),
    details,
    table: tableOf({
      "The import": details.import,
      "The same as a dry run": details.dryRun,
      "The same again, which adds nothing": details.again,
      "Undoing the first, which removes nothing": details.undoRepeated,
      "Undoing the second, which removes everything": details.undo,
      COPY: details.copy,
      "COPY with foreign keys unchecked": details.uncheckedCopy,
    }),
  };
}

function* judgementLines(compounds: number, random: Random): Generator<string> {
  yield "compound,constituent,annotator,rating\n";
  for (let round = 0; round < RATERS_PER_ITEM; round++) {
    yield Array.from({ length: compounds }, (_, index) => {
      const words = [`mod${index % 5000}`, `head${Math.floor(index / 7)}`];
      const rater = `worker${round}-${Math.floor(index / COMPOUNDS_PER_RATER)}`;
      return words.map((word) => `${words.join(" ")},${word},${rater},${random.below(6)}\n`).join("");
    }).join("");
  }
}

/** COPY at its best: nothing to parse or read from disk, rows in the order of the key, and a table that was just emptied. */
async function timeCopies(
  home: string,
  connectionString: string,
): Promise<Record<"copy" | "uncheckedCopy", Cost & { rows: number }>> {
  const client = new pg.Client({ connectionString });
  await client.connect();
  try {
    const chunks: Buffer[] = [];
    const sorted =
      'COPY (TABLE "Judgement" ORDER BY "itemId", aspect, "assignmentId") TO STDOUT (FORMAT binary)';
    for await (const chunk of client.query(copyTo(sorted))) chunks.push(chunk as Buffer);
    const bytes = Buffer.concat(chunks);

    const timeCopy = async (role: "origin" | "replica"): Promise<Cost & { rows: number }> => {
      console.error(`COPY as ${role}`);
      await client.query("CHECKPOINT");
      await client.query(`BEGIN; SET LOCAL session_replication_role = ${role}; TRUNCATE "Judgement"`);
      const { result, seconds, processorSeconds } = await watchProcesses(home, async () => {
        const copy = client.query(copyFrom('COPY "Judgement" FROM STDIN (FORMAT binary, FREEZE)'));
        await pipeline(Readable.from([bytes]), copy);
        await client.query("COMMIT");
        return copy.rowCount;
      });
      return { seconds, processorSeconds, rows: result };
    };
    return { copy: await timeCopy("origin"), uncheckedCopy: await timeCopy("replica") };
  } finally {
    await client.end();
  }
}

function tableOf(costs: Record<string, Cost>): string {
  return table(
    ["Side", "Seconds", "Processor seconds", "MB"],
    Object.entries(costs).map(([side, { seconds, processorSeconds, peakMegabytes }]) => [
      ...[side, seconds.toFixed(1), processorSeconds.toFixed(1)],
      String(peakMegabytes ?? ""),
    ]),
  );
}
