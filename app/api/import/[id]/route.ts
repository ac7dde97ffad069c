import { route } from "@/app/_access/route";
import { getImportJob, repeatImportJob } from "@/lib/importing/import-jobs";

export const GET = route("datasets:manage", ({ param }) => getImportJob(param("id")));

export const PUT = route("datasets:manage", async ({ param, json, member }) =>
  repeatImportJob(param("id"), await json(), member.name),
);
