import { route } from "@/app/_access/route";
import { changeRole, readRole, removeMember } from "@/lib/accounts/manage-team";

export const PATCH = route("team:manage", async ({ param, json }) =>
  changeRole(param("id"), readRole(await json())),
);

export const DELETE = route("team:manage", ({ param, request }) =>
  removeMember(param("id"), {
    revokeShares: new URL(request.url).searchParams.get("revokeShares") === "true",
  }),
);
