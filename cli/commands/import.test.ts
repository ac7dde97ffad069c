import { expect, test } from "vitest";
import { runCli, runCliJson } from "@/test-support/run-cli";
import { scratchFile } from "@/test-support/scratch";
import { useLab } from "@/test-support/use-lab";

useLab();

const run = (file, flags) => runCli(["import", file, ...flags.split(" ")]);

test("a dry run shows each column's field and stores nothing, and the same flags then import", async () => {
  const file = scratchFile("urteile.csv", "Wendung;Wer;Urteil\npear tart;a;7\npear tart;b;4\n");
  const flags =
    "--dataset mapped --map Wendung=compound,2=rater --map rating=Urteil --scale 1-7 --aspect head";
  const { stdout } = await run(file, `${flags} --dry-run`);
  expect(stdout).toContain(
    "urteile.csv: raw judgements\n  Wendung → compound\n  Wer → rater\n  Urteil → rating",
  );
  expect((await runCli(["export", "gold", "--dataset", "mapped"])).stderr).toContain("no dataset named");

  await run(file, flags);
  expect(await runCliJson(["export", "gold", "--dataset", "mapped"])).toMatchObject([
    { aspect: "head", mean: 5.5, n: 2 },
  ]);
});

test("--as and --label make a run of what looks like means", async () => {
  await run(
    scratchFile("chat.csv", "compound,const,mean\npear tart,tart,3.5\n"),
    "--dataset told --as predictions --label Chat",
  );
  expect(await runCliJson(["export", "predictions", "--dataset", "told"])).toEqual([
    { method: "Chat", compound: "pear tart", aspect: "head", score: 3.5 },
  ]);
});

test.each([
  ["--as poems", "as: must be one of"],
  ["--scale 5-1", "scale: must be the lowest and the highest point"],
  ["--map compound", "It must look like"],
])("%s is refused", async (flag, cause) => {
  const { code, stderr } = await run(scratchFile("list.txt", "pear tart"), `--dataset refused ${flag}`);
  expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
});

test("--where, --skip-invalid, --allow-dropped and --reverse-scale select and convert rows", async () => {
  const rows = "pear tart,1,a\nmoon boot,55,a\nfog horn,66,b\nsnail lamp,2,c\n";
  const file = scratchFile("means.csv", `compound,mean,set\n${rows}`);
  const flags = "--dataset selected --where set=a --where set=b --reverse-scale --skip-invalid";
  expect((await run(file, flags)).stderr).toMatch(/would drop 2 of its 3 ratings.*--allow-dropped/);
  expect((await run(file, `${flags} --allow-dropped`)).stdout).toMatch(/line 3: .*55.*\n.*line 4: .*66/);
  expect(await runCliJson(["export", "gold", "--dataset", "selected"])).toMatchObject([{ mean: 4 }]);
});
