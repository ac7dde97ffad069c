import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { describeIfAble } from "@/test-support/describe-if-able";
import { runCli, runCliJson } from "@/test-support/run-cli";
import { sharedObstacle, sharedPath } from "@/test-support/shared-folder";
import { useLab } from "@/test-support/use-lab";

const cases = ["", "survey-exports/"].flatMap((directory) => {
  const path = sharedPath("inputs", directory, "cases.json");
  const entries = Object.entries(existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {});
  return entries.map(([file, stated]) => [directory + file, stated]);
});
const casesWith = (result) =>
  cases.flatMap(([file, stated]) => (stated[result] ? [[file, stated[result]]] : []));

const importArgs = (file) => ["import", sharedPath("inputs", file), "--dataset", basename(file)];
const exportArgs = (table, file) => ["export", table, "--dataset", basename(file)];

describeIfAble("files as users bring them", sharedObstacle("inputs/cases.json"), () => {
  useLab();

  test("every case states a result that is checked here", () => {
    expect(["pairs", "gold", "refusedNaming"].flatMap(casesWith)).toHaveLength(cases.length);
  });

  test.each(casesWith("pairs"))("%s gives its compounds", async (file, pairs) => {
    await runCliJson(importArgs(file));
    const compounds = await runCliJson(exportArgs("compounds", file));
    expect(compounds.map(({ modifier, head }) => [modifier, head])).toEqual(pairs);
  });

  test.each(casesWith("gold"))("%s gives its gold", async (file, gold) => {
    await runCliJson(importArgs(file));
    const scores = await runCliJson(exportArgs("gold", file));
    expect(scores.map(({ compound, aspect, mean }) => [compound, aspect, mean]).sort()).toEqual(gold.sort());
  });

  test.each(casesWith("refusedNaming"))("%s is refused", async (file, [value, line]) => {
    const { code, stderr } = await runCli(importArgs(file));
    expect(code).toBe(1);
    if (line !== undefined) expect(stderr).toContain(`line ${line}: `);
    expect(stderr).toContain(value);
    expect((await runCli(exportArgs("compounds", file))).stderr).toContain("no dataset named");
  });

  test("a second download of a form adds only its new respondents", async () => {
    for (const file of ["form-first-download.csv", "form-second-download.csv"])
      await runCliJson(["import", sharedPath("inputs/sequences", file), "--dataset", "form"]);
    expect(await runCliJson(exportArgs("gold", "form"))).toContainEqual(
      expect.objectContaining({ compound: "apple pie", aspect: "head", mean: 2.8, n: 5 }),
    );
  });
});
