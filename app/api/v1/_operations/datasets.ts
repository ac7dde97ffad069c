import { z } from "zod";
import { can } from "@/lib/accounts/permissions";
import { ROLES } from "@/lib/accounts/permissions";
import { changeDataset, changeSchema } from "@/lib/datasets/change-dataset";
import { deleteDataset } from "@/lib/datasets/delete-dataset";
import { listDatasets } from "@/lib/datasets/list-datasets";
import { defineGold, definitionSchema } from "@/lib/evaluation/define-gold";
import { deleteGold } from "@/lib/evaluation/delete-gold";
import { listGolds } from "@/lib/evaluation/find-gold";
import { SCORINGS } from "@/lib/semantics/vocabulary";
import { datasetOf, type Operation } from "./operation";

export const DATASET_OPERATIONS = {
  getMe: {
    method: "get",
    path: "/me",
    summary: "The token's owner",
    permission: "account:manage",
    response: z.object({ name: z.string(), email: z.string(), role: z.enum(ROLES) }),
    handle: async ({ member }) => member,
  },
  listDatasets: {
    method: "get",
    path: "/datasets",
    summary: "The lab's datasets, newest first",
    permission: "datasets:read",
    response: z.array(
      z.object({
        id: z.string(),
        name: z.string(),
        language: z.string(),
        compounds: z.int(),
        studies: z.int(),
        runs: z.int(),
      }),
    ),
    handle: async () => (await listDatasets()).map((dataset) => ({ ...dataset, ...dataset._count })),
  },
  changeDataset: {
    method: "patch",
    path: "/datasets/{dataset}",
    summary: "Rename a dataset, or replace its credits",
    permission: "datasets:manage",
    body: changeSchema,
    handle: async (call) => changeDataset((await datasetOf(call)).id, await call.json()),
  },
  deleteDataset: {
    method: "delete",
    path: "/datasets/{dataset}",
    summary: "Delete a dataset in whose studies nobody has taken part",
    permission: "datasets:manage",
    handle: async (call) => deleteDataset((await datasetOf(call)).id),
  },
  listGolds: {
    method: "get",
    path: "/datasets/{dataset}/golds",
    summary: "A dataset's golds, with their scales",
    permission: "datasets:read",
    response: z.array(
      z.object({
        id: z.string(),
        name: z.string(),
        isDefault: z.boolean(),
        kind: z.enum(["live", "means", "frozen"]),
        simulated: z.boolean().describe("True if any of its raters is simulated."),
        scoring: z
          .enum(SCORINGS)
          .describe("An assisted gold leans on predictions, and cannot evaluate methods."),
        priorRuns: z.array(z.string()),
        studyIds: z.array(z.string()),
        scale: z.object({ min: z.number(), max: z.number() }),
      }),
    ),
    handle: async (call) => listGolds((await datasetOf(call)).id),
  },
  defineGold: {
    method: "post",
    path: "/datasets/{dataset}/golds",
    summary: "Make a gold that pools studies, leaves raters out, or is scored by the rater model",
    permission: "golds:define",
    body: definitionSchema,
    response: z.object({ id: z.string() }),
    handle: async (call) => defineGold((await datasetOf(call)).id, await call.json()),
  },
  deleteGold: {
    method: "delete",
    path: "/datasets/{dataset}/golds/{gold}",
    summary: "Delete a gold and its share links",
    permission: "golds:define",
    response: z.object({
      defaultGold: z.string().nullable().describe("The name of the default gold afterwards."),
    }),
    handle: async (call) =>
      deleteGold((await datasetOf(call)).id, call.nameParam("gold"), can(call.member, "datasets:manage")),
  },
} satisfies Record<string, Operation>;
