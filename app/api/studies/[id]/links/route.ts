import { route } from "@/app/_access/route";
import { issuePersonalLinks } from "@/lib/recruitment/personal-links";

export const POST = route("studies:manage", async ({ param, json, member }) =>
  issuePersonalLinks(param("id"), await json(), member.name),
);
