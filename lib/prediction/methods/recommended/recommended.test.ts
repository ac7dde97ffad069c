import { rmSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { addCorpus } from "@/lib/corpora/add-corpus";
import { getDataset } from "@/lib/datasets/find-dataset";
import { saveExport } from "@/lib/exporting/export-file";
import { importPaths } from "@/lib/importing/import-paths";
import { db } from "@/lib/platform/database";
import { addRun } from "@/test-support/add-run";
import { addTestCorpus, workOffJobs } from "@/test-support/corpora";
import { generate, registerChat, TWELVE_COMPOUNDS } from "@/test-support/generation";
import { importCompounds } from "@/test-support/import-compounds";
import { writeTinyEncoder } from "@/test-support/models/tiny-encoders";
import { predict } from "@/test-support/predict";
import { runCli } from "@/test-support/run-cli";
import { scratchFile, scratchFolder } from "@/test-support/scratch";
import { useLab } from "@/test-support/use-lab";
import { findOutdatedRuns } from "../../find-outdated-runs";
import { listRuns } from "../../list-runs";
import { updateRuns } from "../../update-runs";
import { combine } from "./recipe";
import { findOtherRuns } from "./sources";

useLab();
beforeEach(() => db().corpus.deleteMany());

const RISING = [...TWELVE_COMPOUNDS.keys()];
const tinyBert = () => writeTinyEncoder(scratchFolder(), "bert");
const evidence = (name, part, scores) => ({ name, part, scores: new Map(scores.entries()) });

test("a pooled run counts by its agreement with the meanings, and a rating has a vote besides", () => {
  const { shares } = combine([
    evidence("meaning", "meaning", RISING),
    evidence("rating", "rating", RISING),
    evidence("agreeing", "pooled", RISING),
    evidence("opposed", "pooled", RISING.toReversed()),
  ]);
  expect(Object.fromEntries(shares)).toEqual({
    meaning: expect.closeTo(1 / 3, 9),
    rating: expect.closeTo(1 / 2, 9),
    agreeing: expect.closeTo(1 / 6, 9),
  });
});

test("a bare list is enough, and a corpus and runs join in, but none that was tuned", async () => {
  const [chat, chatModel] = await registerChat();
  chat.reply = ({ text }) => `a kind of ${text.match(/"(\w+)/)[1]}`;
  const parameters = { chatModel, model: tinyBert() };
  const datasetId = await importCompounds(TWELVE_COMPOUNDS);
  const bare = await predict(datasetId, "recommended", parameters);
  expect([bare.scores, bare.provenance.account]).toEqual([36, ["It used glosses."]]);

  await addRun(datasetId, "late fusion", bare.head, { fitted: true });
  expect(await findOutdatedRuns(datasetId)).toEqual([]);
  await addRun(datasetId, "ChatGPT", bare.head, { fitted: false, llm: true });
  await addRun(datasetId, "sparse", [1, 2]);
  await addTestCorpus("a word\n", { name: "small" });
  await addTestCorpus(`${TWELVE_COMPOUNDS.join(" and a ")}\n`, { name: "large" });
  expect(await findOutdatedRuns(datasetId)).toEqual(["recommended"]);
  const { provenance } = await predict(datasetId, "recommended", parameters);
  expect(provenance.account[0]).toBe('It used glosses, frequencies in "large", the run "ChatGPT".');
  expect(provenance.account.at(-1)).toContain('"sparse", for scoring under half');
  expect(provenance.runsRead).toEqual(["ChatGPT"]);
  expect(chat.calls).toHaveLength(12);

  const without = await predict(datasetId, "recommended", { ...parameters, skip: "imported, corpus" });
  expect(without.head).toEqual(bare.head);
  await expect(predict(datasetId, "recommended", { skip: "nothing" })).rejects.toThrow("choose from gloss");
});

test("without a model it uses what needs none, and says so", async () => {
  // An empty folder is a model that cannot be had.
  const parameters = { chatModel: scratchFolder(), model: tinyBert() };
  const rows = TWELVE_COMPOUNDS.map((compound, frequency) => ({ compound, frequency }));
  const counted = await predict(await importCompounds(rows), "recommended", parameters);
  expect(counted.head).toEqual(RISING.map((rank) => expect.closeTo((rank + 0.5) / 12, 9)));
  expect(counted.provenance.account).toEqual([
    "It used the list's frequencies.",
    expect.stringMatching(/^It left out glosses\. .* cannot serve as the chat model/),
  ]);
  const bare = await predict(await importCompounds(TWELVE_COMPOUNDS), "recommended", parameters);
  expect([bare.scores, bare.provenance.caveat]).toEqual([36, expect.stringContaining("hardly track")]);
});

const COUNTED = TWELVE_COMPOUNDS.map((compound, frequency) => ({ compound, frequency }));
const NO_MODELS = { skip: "gloss" };
const TEXT = TWELVE_COMPOUNDS.map(
  (compound, n) => `${compound} near w${n} ${compound.replace(" ", " or ")}\n`,
);

test("it counts the windows that it reads, whose defaults are known to be tuned", async () => {
  await addTestCorpus(TEXT.join(""), { name: "text" });
  const { provenance } = await predict(await importCompounds(COUNTED), "recommended", NO_MODELS);
  expect(provenance.details['window counts in "text"']).toContain("window-counts");
  const datasetId = await importCompounds(COUNTED);
  const caveatAt = async (window) =>
    (await predict(datasetId, "window-counts", { window })).provenance.caveat;
  expect([await caveatAt(40), await caveatAt(2)]).toEqual([expect.stringContaining("in-sample"), undefined]);
});

test("it goes on without window counts that would be too large", async () => {
  const { id } = await addTestCorpus("mod1 head1\n");
  await db().corpus.update({ where: { id }, data: { tokens: 1e9 } });
  const { provenance } = await predict(await importCompounds(3400), "recommended", NO_MODELS);
  expect(provenance.account.slice(1)).toEqual([
    expect.stringContaining("for only 1 of 3,400 compounds"),
    expect.stringMatching(/^It left out window counts .* at most [\d,]+ contexts/),
  ]);
});

test("a corpus that cannot be read fails the run only if it was asked for", async () => {
  const file = scratchFile("gone.txt", TEXT.join(""));
  await addCorpus([file], { name: "gone" });
  await workOffJobs();
  rmSync(file);
  const datasetId = await importCompounds(COUNTED);
  const { scores, provenance } = await predict(datasetId, "recommended", NO_MODELS);
  expect([scores, provenance.account[1]]).toEqual([36, expect.stringContaining("counting failed")]);
  expect((await predict(datasetId, "recommended", { ...NO_MODELS, corpus: "gone" })).status).toBe("failed");
});

test("it reads no picks, and treats a release's runs as the methods that made them", async () => {
  const datasetId = await importCompounds(COUNTED);
  const runs = {
    people: { method: "denoising", parameters: { score: "picks" } },
    simulated: { method: "denoising", parameters: { score: "simulated-picks" } },
    vqa: { method: "denoising", parameters: { score: "vqa" } },
    mixture: { method: "ensemble" },
    "llm-rating": { method: "llm-rating", parameters: { model: "HuggingFaceTB/SmolLM2-360M-Instruct" } },
    served: { method: "llm-rating", parameters: { model: "server:gpt" }, provenance: { device: "remote" } },
    "denoising-simulated-picks-2": {},
    SmolLM2: {},
  };
  for (const [label, data] of Object.entries(runs)) {
    await addRun(datasetId, label, RISING);
    await db().run.updateMany({ where: { datasetId, label }, data: { label, ...data } });
  }
  const release = join(scratchFolder(), "release.zip");
  await saveExport("release", datasetId, { licence: "CC0-1.0", authors: "The lab" }, release, true);
  const copy = await importPaths("/", [release], { dataset: "released" });
  for (const id of [datasetId, copy.dataset.id]) {
    const found = await findOtherRuns({ id }, []);
    expect(Object.fromEntries(found.map(({ label, name, part }) => [label, `${part}: ${name}`]))).toEqual({
      SmolLM2: 'pooled: the run "SmolLM2"',
      "llm-rating": "pooled: the llm-rating runs",
      served: "rating: the llm-rating runs of large models",
      vqa: "pooled: the denoising runs",
    });
  }
});

test("the command warns that a lone compound has no rank, and prints one JSON value", async () => {
  const { name } = await getDataset(await importCompounds(COUNTED.slice(1, 2)));
  const command = ["predict", "recommended", "--dataset", name, "--skip", "gloss"];
  expect((await runCli(command)).stdout).toContain("a list of 1 compound always gets 0.5");
  expect(JSON.parse((await runCli([...command, "--json"])).stdout)).toMatchObject({ scores: 3 });
});

test("generation runs it last, and an update waits for the runs that it reads", async () => {
  const [, chatModel] = await registerChat();
  const datasetId = await importCompounds(["pear tart", "moon boot"]);
  const request = {
    settings: { chatModel, textModel: tinyBert() },
    only: ["definitions", "definition-overlap", "recommended"],
  };
  const jobs = await generate(datasetId, request);
  expect((await listRuns({ id: jobs.recommended.id }))[0].provenance.runsRead).toEqual([
    "definition-overlap",
  ]);
  expect(await generate(datasetId, request)).toEqual({});

  await db().definition.updateMany({
    where: { term: { datasetId }, position: 0 },
    data: { text: "Another." },
  });
  const [overlap, recommended] = await updateRuns(datasetId, false);
  expect(
    await db()
      .job.findUnique({ where: { id: recommended.id } })
      .waits(),
  ).toMatchObject([{ awaitedId: overlap.id }]);
  await workOffJobs();
  expect(await findOutdatedRuns(datasetId)).toEqual([]);
});
