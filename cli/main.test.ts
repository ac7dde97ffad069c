import getPort from "get-port";
import { beforeAll, describe, expect, test } from "vitest";
import { importPaths } from "@/lib/importing/import-paths";
import { db } from "@/lib/platform/database";
import { mean, sampleSd } from "@/lib/stats/moments";
import { importCompounds } from "@/test-support/import-compounds";
import { runCli, runCliJson } from "@/test-support/run-cli";
import { scratchFile, scratchFolder } from "@/test-support/scratch";
import { useLab } from "@/test-support/use-lab";
import { RELEASE_COMPOUNDS, writeRelease } from "@/test-support/write-release";

useLab();
beforeAll(async () => {
  await importPaths("/", [await writeRelease(scratchFolder())], { dataset: "release" });
  await importCompounds(["pear tart"], { dataset: "bare" });
});

const words = (line) => line.split(" ");

describe("with --json, standard output is one JSON value", () => {
  test("import and export compounds, with unknowns null", async () => {
    const lists = [scratchFile("a.txt", "pear tart"), scratchFile("b.csv", "compound,freq\nmoon boot,0")];
    expect(await runCliJson(["import", ...lists, "--dataset", "new"])).toMatchObject({
      counts: { compounds: { added: 2 } },
    });
    expect(await runCliJson(words("export compounds --dataset new"))).toEqual([
      { compound: "pear tart", modifier: "pear", head: "tart", category: null, frequency: null },
      { compound: "moon boot", modifier: "moon", head: "boot", category: null, frequency: 0 },
    ]);
  });

  test("export gold", async () => {
    expect(await runCliJson(words("export gold --dataset release"))).toEqual(
      RELEASE_COMPOUNDS.flatMap(({ compound, ratings }) =>
        Object.entries(ratings).map(([aspect, values]) => ({
          compound,
          aspect,
          mean: mean(values),
          sd: sampleSd(values),
          n: 3,
        })),
      ),
    );
  });

  test("predict and evaluate", async () => {
    expect(
      await runCliJson(words("predict late-fusion --dataset release --beta 1 --label mine")),
    ).toMatchObject({
      status: "finished",
      parameters: { beta: 1 },
    });
    const { correlations, agreement } = await runCliJson(words("evaluate --dataset release"));
    const rowsOf = (label) => correlations.flatMap(({ method, ...row }) => (method === label ? [row] : []));
    const number = expect.any(Number);
    // Of two equal runs, only the earlier can be the best.
    const figuresOf = (label) => rowsOf(label).map(({ againstBest, ...figures }) => figures);
    expect(figuresOf("mine")).toEqual(figuresOf("Skip-gram"));
    expect(rowsOf("mine")[0]).toEqual({
      aspect: "modifier",
      subset: "all",
      n: 12,
      rho: number,
      p: number,
      low: number,
      high: number,
      familyInterval: null,
      againstBest: { verdict: "tied", shared: 12, p: 1 },
    });
    expect(agreement).toMatchObject(
      ["modifier", "head"].map((aspect) => ({
        aspect,
        alphaInterval: number,
        alphaOrdinal: number,
        ceiling: number,
      })),
    );
  });

  test("a dataset without ratings gives empty lists", async () => {
    expect(await runCliJson(words("evaluate --dataset bare"))).toMatchObject({
      correlations: [],
      agreement: [],
    });
    expect(await runCliJson(words("export gold --dataset bare"))).toEqual([]);
  });

  test("invite", async () => {
    expect(await runCliJson(words("invite admin"), { COMPOUNDLAB_URL: "https://lab.example.org" })).toEqual({
      link: expect.stringMatching(/^https:\/\/lab\.example\.org\/welcome\/[\w-]{32}$/),
    });
  });
});

describe("without --json", () => {
  test("export prints CSV, and nothing for an empty table", async () => {
    expect((await runCli(words("export compounds --dataset bare"))).stdout).toBe(
      "compound,modifier,head,category,frequency\npear tart,pear,tart,,\n",
    );
    expect(await runCli(words("export gold --dataset bare"))).toEqual({
      code: 0,
      stdout: "",
      stderr: "There is nothing to show.\n",
    });
  });

  test("evaluate prints a table for each aspect, and the caveats", async () => {
    const { stdout } = await runCli(words("evaluate --dataset release"));
    expect(stdout.match(/^ChatGPT +0\.\d\d +0\.\d\d to [01]\.\d\d +(< )?0\.\d{3} +12 /gm)).toHaveLength(2);
    expect(stdout).toMatch(/^late fusion \((\d)\) [^]*?^\(\1\) .*in-sample/m);
  });
});

describe("a failure exits non-zero and names its cause, with no stack and no output", () => {
  async function expectFailure(args, cause, env = {}) {
    const { code, stdout, stderr } = await runCli([...args, "--json"], env);
    expect({ code, stdout, stderr }).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(cause) });
    expect(stderr).not.toMatch(/^\s+at /m);
    return stderr;
  }

  test.each([
    ["evaluate", "--dataset"],
    ["evaluate --dataset nope", 'no dataset named "nope"'],
    ["evaluate --dataset release --gold nope", 'no gold named "nope". It has "ComposiGen".'],
    ["predict tarot --dataset release", "tarot"],
    ["predict late-fusion --dataset release --beta half", "must be a number"],
    ["reset-password nobody@example.org", "No account has the address"],
  ])("%s", (line, cause) => expectFailure(words(line), cause));

  test("a bad file, which leaves no dataset", async () => {
    const file = scratchFile("bad.txt", "pear tart\nmoon");
    await expectFailure(["import", file, "--dataset", "bad"], 'bad.txt, line 2: "moon" has 1 word');
    expect(await db().dataset.count({ where: { name: "bad" } })).toBe(0);
  });

  test("a bad setting", () =>
    expectFailure(words("evaluate --dataset bare"), "PORT: must be", { PORT: "http" }));

  test("a home that cannot be a folder", () =>
    expectFailure(words("evaluate --dataset bare"), "COMPOUNDLAB_HOME", {
      COMPOUNDLAB_HOME: scratchFile("home", ""),
    }));

  test.each([
    ["DATABASE_URL", "postgresql", "Cannot connect to PostgreSQL"],
    ["REDIS_URL", "redis", "Is the server in REDIS_URL running?"],
  ])("no server at %s, whose password is not shown", async (variable, scheme, cause) => {
    const env = { [variable]: `${scheme}://lab:sesame@127.0.0.1:${await getPort({ host: "127.0.0.1" })}` };
    expect(await expectFailure(words("predict denoising --dataset release"), cause, env)).not.toContain(
      "sesame",
    );
  });
});
