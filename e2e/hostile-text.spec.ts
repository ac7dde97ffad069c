import { execFile } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { BlobReader, TextWriter, ZipReader } from "@zip.js/zip.js";
import Papa from "papaparse";
import readXlsxFile from "read-excel-file/universal";
import { packagePath } from "../lib/platform/config";
import { query } from "../test-support/databases";
import { answerScreen, begin, readCode } from "./support/annotator";
import { ENTRY_POINTS } from "./support/entry-points";
import { expect } from "./support/fixtures";
import { withProlific } from "./support/prolific";
import { ADMIN, createAccount } from "./support/lab";

/** A formula, HTML, SQL, LaTeX and Markdown, within the 100 characters of a name. */
const hostile = (label) => `=1+${label}"></script><img src=x>';DROP TABLE "Job";--\\input{x}$&%#|*a*[b](c)`;
const LABELS = "set run gold study member share token corpus rater mod meaning remark reason".split(" ");
const TEXT = Object.fromEntries(LABELS.map((label) => [label, hostile(label)]));
const ESCAPE = "\x1b]0;title\x07\x9b2J";
// A panel's id cannot hold brackets, braces, $ or %, which mark a placeholder that was not filled in.
const PANEL_ID = `=1+panel"';DROP TABLE "Job";--\\input&#|*a*`;
const HEADS = ["tart", "boot", "lamp", "debt"];
const COMPOUNDS = HEADS.map((head) => `${TEXT.mod} ${head}`);
const SERVER_KEY = "a-key-that-nobody-may-see";

const { prolific, test } = withProlific();

async function importFiles(lab) {
  const scores = (more) =>
    COMPOUNDS.flatMap((compound, index) =>
      ["modifier", "head"].map((aspect) => ({ compound, aspect, ...more(index) })),
    );
  const files = {
    "compounds.json": HEADS.map((head, index) => ({ compound: COMPOUNDS[index], modifier: TEXT.mod, head })),
    "definitions.json": [...COMPOUNDS, TEXT.mod].map((term) => ({ term, definition: TEXT.meaning })),
    "ratings.json": [TEXT.rater, "b", "c"].flatMap((rater, shift) =>
      scores((index) => ({ rater, rating: index + (shift % 2) })),
    ),
    "predictions.json": [TEXT.run, "constructor"].flatMap((method, shift) =>
      scores((index) => ({ method, score: ((index + shift) % 4) / 4 })),
    ),
  };
  const paths = Object.keys(files).map((name) => join(lab.folder, name));
  for (const [index, rows] of Object.values(files).entries())
    await writeFile(paths[index], JSON.stringify(rows));
  const corpus = join(lab.folder, "corpus.txt");
  await writeFile(corpus, `The pear tart is ${TEXT.mod}.\n`);
  await lab.cli("corpus", "add", corpus, "--name", TEXT.corpus);
  return (await lab.cli("import", ...paths, "--dataset", TEXT.set)).dataset;
}

async function expectOnlyText(page, seen) {
  await expect(page.getByRole("heading", { level: 1 }).first()).not.toHaveText("This page did not load");
  expect(await page.locator("img[src=x]").count(), page.url()).toBe(0);
  const html = await page.content();
  for (const secret of [SERVER_KEY, prolific.token]) expect(html, page.url()).not.toContain(secret);
  seen.push(await page.locator("body").innerText());
}

const routeOf = (url) =>
  ENTRY_POINTS.find((entry) =>
    new RegExp(`^${entry.replaceAll(/\[\w+\]/g, "[^/]+")}$`).test(`GET ${url.pathname}`),
  );

/** Follows links to one page of each route and each dashboard panel. Returns the routes. */
async function walk(page, starts, onPage) {
  const visited = new Set();
  const queue = starts.map((path) => new URL(path, page.url()));
  for (const url of queue) {
    const key = `${routeOf(url)}?${url.searchParams.get("panel") ?? ""}`;
    if (visited.has(key) || url.pathname.startsWith("/api/") || url.origin !== queue[0].origin) continue;
    visited.add(key);
    expect((await page.goto(url.href)).status(), url.href).toBe(200);
    await onPage();
    const links = await page.locator("a[href]").evaluateAll((all) => all.map((a) => a.getAttribute("href")));
    queue.push(...links.map((href) => new URL(href, url)));
  }
  return new Set([...visited].map((key) => key.split("?")[0]));
}

/** Every table's content, less the lab's heartbeat. */
async function everythingStored(url) {
  return query(
    url,
    `SELECT tablename, md5(query_to_xml(format('SELECT t::text FROM %I t ORDER BY 1', tablename), false, true, '')::text)
     FROM pg_tables WHERE schemaname = 'public' AND tablename <> 'Installation' ORDER BY 1`,
  );
}

test("hostile text stays text, keys stay hidden, and looking changes nothing", async ({
  lab,
  admin,
  visitor,
  api,
  launch,
}) => {
  test.slow();
  const seen = [];
  const dataset = await importFiles(lab);
  const base = `datasets/${dataset.id}`;
  const databaseUrl = await lab.databaseUrl();
  const one = async (sql) => Object.values((await query(databaseUrl, sql))[0])[0];
  const invite = async () => (await api("POST", "team/invitations", { role: "researcher" })).path;
  let study, draft, share;

  await test.step("a study is run", async () => {
    await createAccount(await visitor(), await invite(), {
      ...ADMIN,
      name: TEXT.member,
      email: "m@lab.test",
    });
    await api("POST", "account/tokens", { name: TEXT.token });
    await api("PUT", "prolific", { token: prolific.token });
    await api("POST", "servers", { name: "s", protocol: "chat", url: prolific.url, apiKey: SERVER_KEY });
    const gold = await api("POST", `${base}/golds`, { name: TEXT.gold });
    share = await api("POST", `${base}/shares`, { goldId: gold.id, note: TEXT.share });
    await api("PUT", `${base}/golds/${gold.id}/default`);
    const settings = {
      recruitment: "panel",
      ratersPerItem: 2,
      allowComment: true,
      checksPerQuestionnaire: 0,
    };
    study = await launch(dataset, { ...settings, name: TEXT.study });
    draft = await api("POST", `studies/${study.id}/clone`);

    const page = await visitor();
    await begin(page, `${study.link}?id=${encodeURIComponent(PANEL_ID)}`);
    await page.getByLabel("Comment").fill(TEXT.remark + ESCAPE);
    await expectOnlyText(page, seen);
    while (!(await answerScreen(page, () => [2, 3])).isLast);
    await readCode(page);
    const [remark] = await query(
      databaseUrl,
      `SELECT "assignmentId", position FROM "Screen" WHERE comment <> ''`,
    );
    await api("PUT", `${base}/remarks`, { decisions: [{ ...remark, kind: "comment", isShared: true }] });
    const decision = { decision: "exclude", assignmentIds: [remark.assignmentId], reason: TEXT.reason };
    await api("POST", `studies/${study.id}/decisions`, decision);
  });

  const unlinked = [
    ...[`/studies/${study.id}`, `/studies/${draft.id}`, `/preview/${study.id}`, share.path, study.link],
    ...["/", "/sign-in", await invite(), `/corpora/${await one(`SELECT id FROM "Corpus"`)}/mine`],
  ];
  const before = await everythingStored(databaseUrl);

  await test.step("every page", async () => {
    await admin.goto("/");
    const routes = await walk(admin, unlinked, () => expectOnlyText(admin, seen));
    const pages = ENTRY_POINTS.filter((entry) => /^GET (?!\/api\/)/.test(entry));
    expect([...routes].sort()).toEqual(pages.sort());
    // Raters appear under pseudonyms.
    for (const text of [...Object.values(TEXT).filter((text) => text !== TEXT.rater), PANEL_ID])
      expect(
        seen.some((shown) => shown.includes(text)),
        text,
      ).toBe(true);
  });

  await test.step("every call that reads", async () => {
    for (const entry of ENTRY_POINTS.filter((entry) => entry.startsWith("GET /api/"))) {
      const path = entry
        .slice("GET ".length)
        .replace("datasets/[id]", base)
        .replace("[dataset]", () => encodeURIComponent(TEXT.set))
        .replace("/shared/[token]", share.path)
        .replace("[table]", "compounds")
        .replace("[[...path]]", "0")
        .replaceAll(/\[\w+\]/g, "0");
      const response = await admin.request.get(path);
      expect(response.status(), path).toBeLessThan(/\/0|release/.test(path) ? 500 : 300);
      expect(response.headers()["content-type"], path).not.toContain("html");
      const text = await response.text();
      for (const secret of [SERVER_KEY, prolific.token, "=1+panel"]) expect(text, path).not.toContain(secret);
    }
    expect(await everythingStored(databaseUrl)).toEqual(before);
  });

  const download = async (what, search) => {
    const response = await admin.request.get(`/api/${base}/export/${what}?${new URLSearchParams(search)}`);
    expect(response.headers()["content-disposition"]).toMatch(
      /^attachment; filename="[\w.-]+"; filename\*=UTF-8''[\w%.-]+$/,
    );
    return response.body();
  };
  const stringsIn = (rows) => rows.flatMap(Object.values).filter((cell) => typeof cell === "string" && cell);

  await test.step("tables as JSON, CSV and xlsx", async () => {
    const tables = {
      compounds: [TEXT.mod, ...COMPOUNDS],
      definitions: [TEXT.meaning],
      gold: COMPOUNDS,
      judgements: [TEXT.study, TEXT.remark + ESCAPE],
      participants: [TEXT.study],
      predictions: [TEXT.run, "constructor"],
    };
    for (const [table, texts] of Object.entries(tables)) {
      const json = stringsIn(JSON.parse(await download(table, { format: "json" })));
      expect(json, table).toEqual(expect.arrayContaining(texts));
      const csv = Papa.parse(String(await download(table, { format: "csv" }))).data.flat();
      expect(csv.filter((cell) => /^[=+@]/.test(cell))).toEqual([]);
      const guarded = texts.map((text) => text.replace(/^=/, "'="));
      expect(csv, table).toEqual(expect.arrayContaining(guarded));
      const [{ data }] = await readXlsxFile(new Blob([await download(table, { format: "xlsx" })]));
      expect(stringsIn(data.slice(1)), table).toEqual(json);
    }
  });

  await test.step("a release, and what it imports as", async () => {
    const zip = await download("release", {
      licence: "CC0-1.0",
      authors: TEXT.member,
      description: TEXT.set,
    });
    for (const entry of await new ZipReader(new BlobReader(new Blob([zip]))).getEntries()) {
      expect(entry.filename).toMatch(/^\w[\w./-]*$/);
      const text = await entry.getData(new TextWriter());
      for (const secret of [SERVER_KEY, prolific.token, "=1+panel"]) expect(text).not.toContain(secret);
      if (entry.filename.endsWith(".md")) expect(text).not.toMatch(/(?<!\\)(<img|\*a|\[b\])/);
    }
    await writeFile(join(lab.folder, "release.zip"), zip);
    await lab.cli("import", join(lab.folder, "release.zip"), "--dataset", "again");
    for (const table of ["compounds", "definitions", "gold", "predictions"]) {
      const rowsOf = async (name) => (await admin.request.get(`/api/v1/datasets/${name}/${table}`)).json();
      expect(await rowsOf("again"), table).toEqual(await rowsOf(dataset.id));
    }
  });

  await test.step("a table as LaTeX and Markdown, and a chart as SVG", async () => {
    await admin.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await admin.goto(`/${base}?${new URLSearchParams({ method: TEXT.run })}`);
    const copyAs = async (format) => {
      const table = admin.getByRole("group", { name: "Head correlations table" });
      await expect(async () => {
        await table.getByRole("button", { name: `Copy as ${format}` }).click();
        await expect(admin.getByText(`Copied as ${format}`)).toBeVisible({ timeout: 2000 });
      }).toPass();
      return admin.evaluate(() => navigator.clipboard.readText());
    };
    expect(await copyAs("LaTeX")).toContain(
      String.raw`=1+run"$>$$<$/script$>$$<$img src=x$>$';DROP TABLE "Job";--\textbackslash{}input\{x\}\$\&\%\#\textbar{}{*}a{*}{[}b](c)`,
    );
    expect(await copyAs("Markdown")).toContain(
      String.raw`=1+run"\>\</script\>\<img src=x\>';DROP TABLE "Job";--\\input{x}\$\&%#\|\*a\*\[b\](c)`,
    );

    const saving = admin.waitForEvent("download");
    const figure = admin.getByRole("figure", { name: `Head ratings and ${TEXT.run}` });
    await figure.getByRole("button", { name: "Download SVG" }).click();
    expect((await saving).suggestedFilename()).toMatch(/^[\w-]+\.svg$/);
    const drawn = await admin.evaluate(
      (svg) => {
        const { documentElement: root } = new DOMParser().parseFromString(svg, "image/svg+xml");
        return { text: root.textContent, foreign: root.querySelectorAll("img, script, parsererror").length };
      },
      await readFile(await (await saving).path(), "utf8"),
    );
    expect(drawn).toEqual({ text: expect.stringContaining("</script><img"), foreign: 0 });
  });

  await test.step("the terminal and the log", async () => {
    const print = (...args) =>
      promisify(execFile)(process.execPath, [packagePath("dist/node/cli.js"), ...args], {
        env: lab.env,
      }).catch((failure) => failure);
    expect((await print("evaluate", "--dataset", TEXT.set)).stdout).toContain(TEXT.run);
    const path = join(lab.folder, `list${ESCAPE}.csv`);
    await writeFile(path, `compound,${ESCAPE}\npear tart,x\n`);
    for (const args of [
      ["import", path, "--dataset", "escapes", "--dry-run"],
      ["evaluate", "--dataset", ESCAPE],
    ]) {
      const { stdout, stderr } = await print(...args);
      expect(stdout + stderr).toContain("\\u001b]0;title");
      expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]/u);
    }
    expect(lab.log()).toBe("");
  });
});
