import { route } from "@/app/_access/route";
import { revokeToken } from "@/lib/accounts/api-tokens";

export const DELETE = route("account:manage", ({ member, param }) => revokeToken(member.id, param("id")));
