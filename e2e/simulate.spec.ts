import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { writeRelease } from "../test-support/write-release";
import { expect, test } from "./support/fixtures";
import { createLab } from "./support/lab";

const COMPOUNDS = Array.from({ length: 20 }, (_, index) => `mod${index} head${index}`);
const words = (line) => line.split(" ");

test("a Prolific study in German is rehearsed on a simulated copy, and is itself left alone", async ({
  lab,
  importDataset,
  launch,
  admin,
}) => {
  const dataset = await importDataset(["compound", ...COMPOUNDS]);
  const real = await launch(dataset, {
    ...{
      ratersPerItem: 4,
      itemsPerQuestionnaire: 10,
      recruitment: "prolific",
      language: "de",
      askPhrase: true,
    },
    comprehension: { prompt: "Was bewerten Sie?", options: ["Bilder", "Wörter", "Töne"], correct: 1 },
    background: [{ prompt: "Alter", options: ["jung", "alt"] }],
    texts: {
      checkPrompt: "Von {min} bis {max}: wählen Sie {number}.",
      consent: "Ich mache {minutes} Minuten mit.",
    },
  });
  const onDataset = (...args) => lab.cli(...args, "--dataset", dataset.name);
  const summary = await onDataset(
    ...words(`simulate --study ${real.id} --honest 150% --careless 4 --vanishing 4 --at-once 3`),
  );

  expect(summary).toMatchObject({
    study: { source: "simulated" },
    endings: { honest: { done: 8, full: 4 } },
    people: {
      accepted: 8,
      dropped: summary.endings.vanishing.vanished,
      excluded: summary.endings.careless.done,
    },
    coverage: [0, 0, 0, 0, 20],
    openPlaces: 0,
  });
  expect(summary.people.dropped).toBeGreaterThan(0);
  expect(summary.people.excluded).toBeGreaterThan(0);

  const judgements = await onDataset("export", "judgements");
  expect(judgements.filter(({ status }) => status === "counted")).toHaveLength(20 * 3 * 4);
  expect(
    judgements.filter(({ source, rater }) => source !== "simulated" || !rater.startsWith("simulated-")),
  ).toEqual([]);
  expect(await onDataset("export", "gold")).toEqual([]);
  const gold = await onDataset("export", "gold", "--gold", summary.study.name);
  expect(gold).toMatchObject(Array(60).fill({ n: 4, simulated: true }));
  const [participant] = await onDataset("export", "participants");
  expect(participant["background: Alter"]).toMatch(/^(jung|alt)$/);

  await admin.goto(`/studies/${summary.study.id}`);
  await expect(admin.getByText("Simulated raters", { exact: true })).toBeVisible();
  await expect(admin.getByText("Closed", { exact: true })).toBeVisible();
  await admin.goto(`/studies/${real.id}`);
  await expect(admin.getByText("Open", { exact: true })).toBeVisible();
});

test("pictures are rated through the server that is running", async ({ lab, importDataset }) => {
  const dataset = await importDataset(
    await writeRelease(join(lab.folder, "simulated release"), { pictures: 3 }),
  );
  const summary = await lab.cli(
    ...words("simulate --preset alignment --careless 0 --vanishing 0 --dataset"),
    dataset.name,
  );
  expect(summary).toMatchObject({ server: lab.url, endings: { honest: { done: 3 } }, openPlaces: 0 });
  expect(summary.coverage.slice(0, 3)).toEqual([0, 0, 0]);
  expect(summary.coverage[3]).toBeGreaterThan(3);
});

test("a crowd of careless annotators runs into the spending cap", async ({ lab, importDataset }) => {
  const dataset = await importDataset(["compound", ...COMPOUNDS.slice(0, 3)]);
  const summary = await lab.cli(
    ...words("simulate --honest 0 --careless 22 --vanishing 0 --dataset"),
    dataset.name,
  );
  expect(summary).toMatchObject({
    endings: { careless: { done: 20, full: 2 } },
    openPlaces: 15,
    isAtSpendingCap: true,
  });
});

test("with no server it starts its own, follows the seed, and never makes the default gold", async () => {
  const lab = await createLab();
  try {
    const list = join(lab.folder, "list.txt");
    await writeFile(list, COMPOUNDS.slice(0, 6).join("\n"));
    const onDataset = (...args) => lab.cli(...args, "--dataset", "alone");
    await onDataset("import", list);
    const golds = [];
    for (const seed of [7, 7, 8]) {
      const { study, server } = await onDataset(
        ...words(`simulate --at-once 1 --straight-lining 1 --seed ${seed}`),
      );
      expect(server).toBeNull();
      golds.push(await onDataset("export", "gold", "--gold", study.name));
    }
    expect(golds[0]).toMatchObject(Array(12).fill({ n: 15 }));
    expect(golds[1]).toEqual(golds[0]);
    expect(golds[2]).not.toEqual(golds[0]);
    expect(await onDataset("export", "gold")).toEqual([]);
  } finally {
    await lab.remove();
  }
});

test("bad input is refused with its cause, and leaves no study", async ({ lab, importDataset, admin }) => {
  const dataset = await importDataset(["compound", "pear tart"]);
  for (const [flags, cause] of [
    ["--study nope", 'no study named "nope"'],
    ["--study nope --preset alignment", "cannot be used with"],
    ["--preset alignment", "The dataset has no image files."],
    ["--careless some", "or a share such as 20%"],
    ["--at-once 0", "from 1 to 1000"],
  ]) {
    await expect(lab.cli("simulate", ...words(flags), "--dataset", dataset.name)).rejects.toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining(cause),
    });
  }
  expect((await admin.goto(`/datasets/${dataset.id}/studies`)).status()).toBe(200);
  await expect(admin.getByText("(simulated)")).toHaveCount(0);
});
