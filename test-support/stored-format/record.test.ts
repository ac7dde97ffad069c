// `npm run fixture`: records this version's stored format. Every rating, name, token and key in it is invented.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { issueToken } from "@/lib/accounts/api-tokens";
import { issueInvitation } from "@/lib/accounts/issue-link";
import { countPasswordTry } from "@/lib/accounts/password-tries";
import { redeemLink } from "@/lib/accounts/redeem-link";
import { beginUpload, finishUpload, receiveSlice } from "@/lib/corpora/upload-corpus";
import { shareDashboard } from "@/lib/dashboard/shares";
import { correctCompound } from "@/lib/datasets/correct-compound";
import { freezeGold } from "@/lib/evaluation/define-gold";
import { findGold } from "@/lib/evaluation/find-gold";
import { editDefinitions } from "@/lib/generation/edit-definitions";
import { saveTemplate } from "@/lib/generation/templates";
import { startImportJob } from "@/lib/importing/import-jobs";
import { saveNorms } from "@/lib/mining/norms";
import { OMITTED_TABLES } from "@/lib/platform/backup/sanitize-table";
import { writeBackup } from "@/lib/platform/backup/write-backup";
import { db } from "@/lib/platform/database";
import { knownMigrations } from "@/lib/platform/migrate";
import { startRun } from "@/lib/prediction/start-run";
import { approve, quoteApproval } from "@/lib/recruitment/prolific/approve";
import { payBonus, quoteBonus } from "@/lib/recruitment/prolific/bonus";
import { FIXTURE_FOLDER, readZip } from "@/test-support/backups";
import { workOffJobs } from "@/test-support/corpora";
import { exportEverything } from "@/test-support/export-everything";
import { generate, registerChat, registerPainter } from "@/test-support/generation";
import { GRADED_COMPOUNDS, gradedCorpus } from "@/test-support/graded-corpus";
import { importCompounds } from "@/test-support/import-compounds";
import { predict } from "@/test-support/predict";
import { published, submitted, useProlific } from "@/test-support/prolific/use-prolific";
import { finished, launch, seated } from "@/test-support/studies";

useProlific();

const AWKWARD = 'tab\t, line\n, \\N, \\., "quote", Ä and 🍐';

async function addAccounts() {
  const token = (await issueInvitation("admin")).split("/").at(-1);
  await redeemLink(token, { name: "Test admin", email: "admin@lab.test", password: "a long test password" });
  const { id: userId } = await db().user.findFirstOrThrow();
  await issueToken(userId, { name: "script" });
  await countPasswordTry({ email: "nobody@lab.test", isKnown: false });
}

async function addRatedDataset() {
  const compounds = GRADED_COMPOUNDS.slice(0, 8);
  const names = compounds.map(({ modifier, head }) => `${modifier} ${head}`);
  const datasetId = await importCompounds(names, { dataset: "invented ratings" });
  const study = await launch(datasetId, { ratersPerItem: 6, adaptive: { firstWave: 4, targetMargin: 0.5 } });
  for (const rater of [1, 2, 3]) {
    const place = (heading) => names.findIndex((name) => heading.includes(name));
    await finished(study, {
      rating: (heading) => Math.min(5, (place(heading) >> 1) + ((place(heading) * rater) % 3)),
    });
  }
  const unfinished = await seated(study);
  await unfinished.save({ ...unfinished.answer(0), comment: AWKWARD });
  const { id: goldId } = await findGold(datasetId);
  await freezeGold(datasetId, goldId, { name: "frozen" });
  await shareDashboard(datasetId, { goldId, note: "a reader" }, await db().user.findFirstOrThrow());
  const compound = await db().compound.findFirstOrThrow({ where: { datasetId } });
  await correctCompound(datasetId, compound.id, { frequency: 0.1 + 0.2 }, "Test admin");

  const bytes = gzipSync(gradedCorpus());
  const { id } = await beginUpload({
    name: "invented",
    files: [{ name: "Ä corpus.conllu.gz", size: bytes.length }],
  });
  await receiveSlice(id, 0, 0, Readable.from([bytes]));
  await finishUpload(id);
  await workOffJobs();
  await saveNorms(id, "norms.csv", Buffer.from("word,concreteness\nmod1,4.5\nhead1,2\n"));
  await predict(datasetId, "apt", { corpus: "invented" });
  await predict(datasetId, "word2vec", { corpus: "invented", dimensions: 10, epochs: 1, threads: 1 });
  return datasetId;
}

async function addPaintedDataset() {
  const datasetId = await importCompounds(["pear tart"], { dataset: "stand-ins' pictures" });
  const [[, chatModel], [, imageModel]] = [await registerChat(), await registerPainter()];
  const text = 'Does this picture show "{term}"? {definition} Answer yes or no.';
  await saveTemplate(datasetId, { name: "vqa", text }, "Test admin");
  await generate(datasetId, {
    settings: { chatModel, vqaModel: chatModel, imageModel, size: 64, strengthStep: 0.1 },
    only: ["definitions", "pictures", "sweeps", "vqa"],
  });
  const term = await db().term.findFirstOrThrow({
    where: { datasetId },
    include: { definitions: { orderBy: { position: "asc" } } },
  });
  const before = term.definitions.map(({ text }) => text);
  await editDefinitions(datasetId, term.id, { before, definitions: [before[0], "Another sense."] });
  // As when a job is cut off between painting and publishing: only the cache refers to this picture.
  const image = await db().image.findFirstOrThrow({ where: { origin: "head" } });
  await db().image.delete({ where: { id: image.id } });
}

async function addPaidStudy() {
  const study = await published();
  await db().dataset.update({ where: { id: study.datasetId }, data: { name: "stand-in for Prolific" } });
  const submissionIds = [(await submitted(study)).id];
  await approve(
    study.id,
    { submissionIds, ...(await quoteApproval(study.id, { submissionIds })) },
    "Test admin",
  );
  await payBonus(study.id, await quoteBonus(study.id, { submissionIds, amountEach: 50 }), "Test admin");
  await quoteBonus(study.id, { submissionIds, amountEach: 20 });
}

test("records a backup with rows in every table, and its exports", async () => {
  await addAccounts();
  const datasetId = await addRatedDataset();
  await addPaintedDataset();
  await addPaidStudy();
  await startImportJob([{ path: "list.txt", bytes: Buffer.from("moon boot") }], { dataset: "later" });
  const running = await startRun(datasetId, {
    method: "apt",
    label: "unfinished",
    parameters: { corpus: "invented" },
  });
  await db().job.update({
    where: { id: running.id },
    data: { status: "running", lines: { create: { text: AWKWARD } } },
  });

  const name = join(FIXTURE_FOLDER, (await knownMigrations()).at(-1));
  rmSync(`${name}.zip`, { force: true });
  const { file, missing } = await writeBackup({ to: `${name}.zip` });
  const lines = Object.entries(await exportEverything()).map((entry) =>
    entry.map((part) => JSON.stringify(part)).join(": "),
  );
  writeFileSync(`${name}.json`, `{\n${lines.join(",\n")}\n}\n`);

  const entries = await readZip(file);
  const { tables } = JSON.parse(entries.get("manifest.json"));
  expect(
    tables.filter(({ name, rows }) => rows === 0 && !OMITTED_TABLES.includes(name)).map(({ name }) => name),
    "Add rows to these above",
  ).toEqual([]);
  expect(missing).toEqual([]);
  expect([...entries.values(), readFileSync(`${name}.json`)].some((bytes) => bytes.includes(tmpdir()))).toBe(
    false,
  );
});
