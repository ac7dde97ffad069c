import { expect, test } from "vitest";
import { useLab } from "@/test-support/use-lab";
import { importUploads } from "./import-uploads";

useLab();

const upload = async (...files) =>
  importUploads(
    files.map(([path, text = "pear tart"]) => ({ path, bytes: Buffer.from(text) })),
    { dataset: "uploaded" },
  );

test("several files go into one dataset", async () => {
  const { counts } = await upload(["a.txt"], ["b.txt", "pear tart\nmoon boot"]);
  expect(counts.compounds).toEqual({ added: 2, unchanged: 0 });
});

test("a refusal keeps its code and words on the way back from the compute process", async () => {
  await expect(upload(["my list.txt", "pear tart\nmoon"])).rejects.toMatchObject({
    name: "LabError",
    code: "invalid",
    message: expect.stringMatching(/^my list\.txt, line 2: /),
  });
});

test.each(["../a.txt", "/a.txt", "a\\b.txt", ""])("%j is not a file name", async (path) => {
  await expect(upload([path])).rejects.toThrow("is not a file name");
});

test("one name cannot be used twice", async () => {
  await expect(upload(["a.txt"], ["a.txt"])).rejects.toThrow("is used twice");
});
