import { route } from "@/app/_access/route";
import { revokeInvitation } from "@/lib/accounts/manage-team";

export const DELETE = route("team:manage", ({ param }) => revokeInvitation(param("id")));
