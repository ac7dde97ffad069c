import { route } from "@/app/_access/route";
import { issueInvitation } from "@/lib/accounts/issue-link";
import { readRole } from "@/lib/accounts/manage-team";

export const POST = route("team:manage", async ({ member, json }) => ({
  path: await issueInvitation(readRole(await json()), member.id),
}));
