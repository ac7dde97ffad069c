import type { z } from "zod";
import type { Call } from "@/app/_access/route";
import type { Member, Permission } from "@/lib/accounts/permissions";
import { type Dataset, datasetNameFor, getDatasetByName } from "@/lib/datasets/find-dataset";

/** One call of the REST API. Its schemas are those that its use case validates with. */
export interface Operation {
  method: "get" | "post" | "patch" | "delete";
  /** Below /api/v1, in OpenAPI's notation. */
  path: string;
  summary: string;
  permission: Permission;
  query?: z.ZodObject;
  body?: z.ZodType;
  /** The body is a form with files, not JSON. */
  isUpload?: boolean;
  response?: z.ZodType;
  /** Media types that it can answer with besides `response`. */
  files?: string[];
  handle(call: Call<Member>): Promise<unknown>;
}

/** The arguments of `route`. An answer passes through its schema, so nothing undocumented leaves. */
export function served(operation: Operation): [Permission, Operation["handle"]] {
  return [
    operation.permission,
    async (call) => {
      const result = await operation.handle(call);
      return result instanceof Response ? result : operation.response?.parse(result);
    },
  ];
}

export async function datasetOf({ nameParam }: Call<Member>): Promise<Dataset> {
  return getDatasetByName(await datasetNameFor(nameParam("dataset")));
}
