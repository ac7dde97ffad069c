import { z } from "zod";
import { queryOf } from "@/app/_access/params";
import { readBytes } from "@/app/_access/read-body";
import { can } from "@/lib/accounts/permissions";
import { goldQuery } from "@/lib/exporting/export-file";
import { MEGABYTE } from "@/lib/formats/limits";
import { pushResultSchema, pushSchema } from "@/lib/importing/push-predictions";
import { parseInput } from "@/lib/parse-input";
import { compute } from "@/lib/platform/compute";
import { deleteRun } from "@/lib/prediction/delete-run";
import { editRun, runEditSchema } from "@/lib/prediction/edit-run";
import { getRun } from "@/lib/prediction/get-run";
import { listRuns } from "@/lib/prediction/list-runs";
import { runRequestSchema, startRun } from "@/lib/prediction/start-run";
import { COMPOUND_ASPECTS, SUBSETS } from "@/lib/semantics/vocabulary";
import { datasetOf, type Operation } from "./operation";

const MOST_PUSHED_BYTES = 50 * MEGABYTE;

const statistic = z.number().nullable();
const aspect = z.enum(COMPOUND_ASPECTS);
const run = z.object({ id: z.string(), label: z.string() });
const runInfo = run.extend({
  version: z.int(),
  method: z.string(),
  status: z
    .string()
    .describe(
      "queued, running, finished, failed, cancelled, or partial if a model server failed on some inputs.",
    ),
  jobId: z.string().nullable().describe("For cancelling and retrying. Null for an imported run."),
  isHidden: z.boolean(),
  fit: z.enum(["fitted", "unfitted", "unknown"]).describe("Whether human ratings shaped the scores."),
  isLlm: z.boolean().describe("Whether the scores are ratings by a large language model."),
  progress: z.number().describe("From 0 to 1."),
  error: z.string().nullable(),
  parameters: z.record(z.string(), z.unknown()),
  provenance: z.record(z.string(), z.unknown()),
  scores: z.int(),
});
const dependants = z.object({
  runs: z
    .array(z.string())
    .describe("Finished runs that name it. Without it they cannot be brought up to date."),
  readers: z.array(z.string()).describe("Finished runs that selected it. Without it they are out of date."),
  golds: z.array(z.string()).describe("Assisted golds that have it as a prior."),
  jobs: z.array(z.string()).describe("Unfinished runs that its deletion cancels."),
});

export const RUN_OPERATIONS = {
  pushPredictions: {
    method: "post",
    path: "/datasets/{dataset}/predictions",
    summary: "Store a method's scores as a finished run",
    permission: "predictions:push",
    body: pushSchema,
    response: pushResultSchema,
    handle: async (call) =>
      compute(
        "pushPredictions",
        await datasetOf(call),
        await readBytes(call.request, MOST_PUSHED_BYTES),
        call.member.name,
      ),
  },
  listRuns: {
    method: "get",
    path: "/datasets/{dataset}/runs",
    summary: "Runs with their status and provenance, newest first",
    permission: "datasets:read",
    response: z.array(runInfo),
    handle: async (call) => listRuns({ datasetId: (await datasetOf(call)).id }),
  },
  getRun: {
    method: "get",
    path: "/datasets/{dataset}/runs/{run}",
    summary: "A run, with what depends on it",
    permission: "datasets:read",
    response: runInfo.extend({ dependants }),
    handle: async (call) => getRun((await datasetOf(call)).id, call.nameParam("run")),
  },
  editRun: {
    method: "patch",
    path: "/datasets/{dataset}/runs/{run}",
    summary: "Rename, hide or show a run, or declare the provenance of an imported one",
    permission: "runs:start",
    body: runEditSchema,
    response: runInfo,
    handle: async (call) => editRun((await datasetOf(call)).id, call.nameParam("run"), await call.json()),
  },
  deleteRun: {
    method: "delete",
    path: "/datasets/{dataset}/runs/{run}",
    summary: "Delete a run with all of its versions",
    permission: "runs:start",
    response: z.object({ label: z.string(), dependants }),
    handle: async (call) => deleteRun((await datasetOf(call)).id, call.nameParam("run")),
  },
  startRun: {
    method: "post",
    path: "/datasets/{dataset}/runs",
    summary: "Queue one of the lab's own methods",
    permission: "runs:start",
    body: runRequestSchema,
    response: run,
    handle: async (call) =>
      startRun((await datasetOf(call)).id, await call.json(), can(call.member, "models:choose")),
  },
  getEvaluation: {
    method: "get",
    path: "/datasets/{dataset}/evaluation",
    summary: "Every visible run against a gold",
    permission: "datasets:read",
    query: goldQuery,
    response: z.looseObject({
      gold: z
        .looseObject({ name: z.string(), simulated: z.boolean(), scoring: z.enum(["mean", "adjusted"]) })
        .nullable(),
      correlations: z.array(
        z.looseObject({
          ...{ method: z.string(), aspect, subset: z.enum(SUBSETS), n: z.int() },
          ...{ rho: statistic.describe("Spearman's."), p: statistic, low: statistic, high: statistic },
        }),
      ),
      agreement: z.array(
        z.looseObject({ aspect, alphaInterval: statistic, alphaOrdinal: statistic, ceiling: statistic }),
      ),
      caveats: z.array(z.object({ method: z.string(), caveat: z.string() })),
    }),
    handle: async (call) =>
      compute(
        "exportEvaluation",
        (await datasetOf(call)).id,
        parseInput(goldQuery, queryOf(call.request)).gold,
      ),
  },
} satisfies Record<string, Operation>;
