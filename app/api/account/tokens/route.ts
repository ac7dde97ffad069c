import { route } from "@/app/_access/route";
import { issueToken } from "@/lib/accounts/api-tokens";

export const POST = route("account:manage", async ({ member, json }) => issueToken(member.id, await json()));
