import { route } from "@/app/_access/route";
import { revokeShare } from "@/lib/dashboard/shares";

export const DELETE = route("dashboards:share", ({ param }) => revokeShare(param("id"), param("share")));
