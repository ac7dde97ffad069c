import { route } from "@/app/_access/route";
import { eraseUnassignedSubmissions } from "@/lib/recruitment/prolific/erase-submissions";

export const POST = route("studies:manage", async ({ param, json, member }) =>
  eraseUnassignedSubmissions(param("id"), await json(), member.name),
);
