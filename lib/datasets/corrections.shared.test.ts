import { expect, test } from "vitest";
import { importPaths } from "@/lib/importing/import-paths";
import { changedAnything } from "@/lib/importing/summary";
import { correctByText, describeTerms } from "@/test-support/corrections";
import { describeIfAble } from "@/test-support/describe-if-able";
import { sharedObstacle, sharedPath } from "@/test-support/shared-folder";
import { useLab } from "@/test-support/use-lab";

const importSequenceFile = (name) =>
  importPaths("/", [sharedPath("inputs/sequences", name)], { dataset: name });

describeIfAble("correction sequences", sharedObstacle("inputs/sequences"), () => {
  useLab();

  test("a corrected modifier becomes one term with one norm", async () => {
    const { dataset } = await importSequenceFile("typo-with-norms.csv");
    await correctByText(dataset.id, "weding cake", { compound: "wedding cake", modifier: "wedding" });
    const terms = await describeTerms(dataset.id);
    expect(terms.wedding.concreteness).toBe(3.9);
    expect(Object.keys(terms).filter((text) => /^wed+ing$/.test(text))).toEqual(["wedding"]);
    expect(changedAnything(await importSequenceFile("typo-with-norms.csv"))).toBe(false);
  });

  test("a shared typo keeps its definition, and the second import adds nothing", async () => {
    const { dataset } = await importSequenceFile("typos.csv");
    for (const head of ["pie", "tree"]) {
      await correctByText(dataset.id, `aple ${head}`, { compound: `apple ${head}`, modifier: "apple" });
      expect((await describeTerms(dataset.id)).apple.definitions).toEqual(["A round fruit"]);
      expect(changedAnything(await importSequenceFile("typos.csv"))).toBe(false);
    }
    expect(await describeTerms(dataset.id)).not.toHaveProperty("aple");
  });
});
