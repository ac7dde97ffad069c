import { route } from "@/app/_access/route";
import { approve } from "@/lib/recruitment/prolific/approve";

export const POST = route("studies:manage", async ({ param, json, member }) =>
  approve(param("id"), await json(), member.name),
);
