import { z } from "zod";
import { queryOf } from "@/app/_access/params";
import { can } from "@/lib/accounts/permissions";
import { generationRequestSchema } from "@/lib/generation/request";
import { cancelJob } from "@/lib/jobs/control-job";
import { listRecentJobs } from "@/lib/jobs/list-jobs";
import { parseInput } from "@/lib/parse-input";
import { compute } from "@/lib/platform/compute";
import { datasetOf, type Operation } from "./operation";

const plan = z.object({
  settings: z.record(z.string(), z.unknown()),
  rows: z.array(
    z.object({
      name: z.string(),
      state: z.string().describe("to-do, up-to-date, unavailable or skipped."),
      note: z.string(),
      count: z.int(),
    }),
  ),
  cost: z.object({
    downloads: z.array(z.object({ model: z.string(), bytes: z.number() })),
    paidCalls: z.array(z.object({ server: z.string(), calls: z.int() })),
    doubts: z.array(z.string()),
  }),
});
const jobIds = z.array(z.string());
const retryQuery = z.object({
  allowPaid: z.enum(["true", "false"]).optional().describe("Agrees to calls to paid servers."),
});

export const JOB_OPERATIONS = {
  planGeneration: {
    method: "post",
    path: "/datasets/{dataset}/generation/plan",
    summary: "What generating would do, download and pay for",
    permission: "runs:start",
    body: generationRequestSchema,
    response: plan,
    handle: async (call) =>
      compute(
        "planGeneration",
        (await datasetOf(call)).id,
        await call.json(),
        can(call.member, "models:choose"),
      ),
  },
  startGeneration: {
    method: "post",
    path: "/datasets/{dataset}/generation",
    summary: "Queue the definitions, pictures, scores and predictions that are missing or out of date",
    permission: "runs:start",
    body: generationRequestSchema,
    response: plan.extend({ jobIds }),
    handle: async (call) =>
      compute(
        "startGeneration",
        (await datasetOf(call)).id,
        await call.json(),
        can(call.member, "models:choose"),
      ),
  },
  listJobs: {
    method: "get",
    path: "/datasets/{dataset}/jobs",
    summary: "The unfinished jobs, and the latest that have ended",
    permission: "datasets:read",
    response: z.array(
      z.object({
        ...{ id: z.string(), title: z.string(), queue: z.string() },
        status: z
          .string()
          .describe(
            "queued, running, finished, failed, cancelled, or partial if a model server failed on some inputs.",
          ),
        stage: z.string().nullable(),
        progress: z.number().describe("Of the stage, from 0 to 1."),
        secondsLeft: z.number().nullable(),
        error: z.string().nullable(),
        provenance: z.record(z.string(), z.unknown()),
        log: z.array(z.string()),
      }),
    ),
    handle: async (call) => listRecentJobs((await datasetOf(call)).id),
  },
  cancelJob: {
    method: "post",
    path: "/jobs/{job}/cancel",
    summary: "Stop a job, those that need it, and the preparation that only they wait for",
    permission: "jobs:control",
    response: z.object({}),
    handle: ({ param }) => cancelJob(param("job")).then(() => ({})),
  },
  retryJob: {
    method: "post",
    path: "/jobs/{job}/retry",
    summary:
      "Queue a failed, cancelled or partial job again, with those that it needs and those that need it",
    permission: "jobs:control",
    query: retryQuery,
    response: z.object({ jobIds }),
    async handle({ request, param }) {
      const { allowPaid } = parseInput(retryQuery, queryOf(request));
      return { jobIds: await compute("retryWithConsent", param("job"), allowPaid === "true") };
    },
  },
} satisfies Record<string, Operation>;
