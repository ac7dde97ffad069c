import { expect, inject, onTestFinished, test } from "vitest";
import { applyMigrations, knownMigrations } from "@/lib/platform/migrate";
import { withSession } from "@/lib/platform/session";
import { createDatabase } from "@/test-support/databases";
import { getFit, isLlmRun } from "./provenance";

const SERVER_ERROR = "The server gpt answered with status 500: Overloaded.";
const createSkipped = (reason) => [{ reason, compounds: ["pear tart"] }];

/** Runs as the previous release stored them, each with its expected fit and marks. */
const RUNS = {
  LateFusion: [{}, "fitted"],
  "stable-diffusion": [{}, "unknown"],
  SmolLM2: [{}, "unknown"],
  ChatGPT: [{}, "unfitted llm"],
  ViT: [{ provenance: { source: "ComposiGen" } }, "unfitted"],
  apt: [{ method: "apt", provenance: { details: { "tuned on": "Reddy" } } }, "fitted"],
  recomposed: [{ method: "recompose", parameters: { run: "apt" } }, "fitted"],
  "fusion of it": [{ method: "late-fusion", parameters: { text: "recomposed", image: "ViT" } }, "fitted"],
  average: [{ method: "ensemble", parameters: { runs: ["SmolLM2", "ViT"] } }, "unknown"],
  rating: [
    { method: "llm-rating", provenance: { device: "remote" }, skipped: createSkipped(SERVER_ERROR) },
    "unfitted llm partial",
  ],
  gloss: [
    {
      method: "gloss",
      skipped: createSkipped("The model wrote no gloss. The server gpt broke off its reply."),
    },
    "unfitted partial",
  ],
  reader: [{ method: "recommended", provenance: { runsRead: ["rating"] } }, "unfitted partial"],
  fallback: [
    {
      method: "recommended",
      provenance: { account: ["It left out glosses. The server gpt is out of service."] },
    },
    "unfitted partial",
  ],
  rejected: [
    {
      method: "llm-rating",
      skipped: createSkipped("The server gpt answered with status 400: Input too long."),
    },
    "unfitted",
  ],
  unrated: [
    { method: "llm-rating", skipped: createSkipped("The reply was not a rating from 0 to 5.") },
    "unfitted",
  ],
};

test("the migration stores the provenance of existing runs, and marks the partial ones", async () => {
  const { url, drop } = await createDatabase(inject("serverUrl"), "template0");
  onTestFinished(async () => void (await drop()));
  await withSession(url, async (client) => {
    const names = await knownMigrations();
    const index = names.findIndex((name) => name.endsWith("run_visibility_and_provenance"));
    await applyMigrations(client, names.slice(0, index));
    await client.query(`INSERT INTO "Dataset" (id, name, language) VALUES ('dataset', 'old', 'en')`);
    for (const [
      label,
      [{ method = "imported", parameters = {}, provenance = {}, skipped = [] }],
    ] of Object.entries(RUNS)) {
      const jobId = method === "imported" ? null : label;
      if (jobId)
        await client.query(
          `INSERT INTO "Job" (id, kind, title, queue, payload, status, provenance) VALUES ($1, 'run', $1, 'cpu', '{}', 'finished', '{}')`,
          [jobId],
        );
      await client.query(
        `INSERT INTO "Run" (id, label, "jobId", method, parameters, provenance, skipped, "datasetId", "isCurrent", "finishedAt")
         VALUES ($1, $1, $2, $3, $4, $5, $6, 'dataset', true, now())`,
        [label, jobId, method, parameters, provenance, JSON.stringify(skipped)],
      );
    }
    await client.query(`
      INSERT INTO "Job" (id, kind, title, queue, payload, status, provenance)
        VALUES ('step', 'generate', 'Definitions', 'remote', '{}', 'finished', '{"details": {"failed": 1}}');
      INSERT INTO "JobLine" ("jobId", text) VALUES ('step', 'pear: ${SERVER_ERROR}')`);
    await applyMigrations(client, names.slice(index));

    for (const run of (await client.query('TABLE "Run"')).rows) {
      const marks = [getFit(run), isLlmRun(run) && "llm", run.provenance.isPartial && "partial"];
      expect(marks.filter(Boolean).join(" "), run.label).toBe(RUNS[run.label][1]);
    }
    const jobs = await client.query(`SELECT id FROM "Job" WHERE provenance ? 'isPartial' ORDER BY id`);
    expect(jobs.rows.map(({ id }) => id)).toEqual(["fallback", "gloss", "rating", "reader", "step"]);
  });
});
