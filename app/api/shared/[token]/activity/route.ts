import { route } from "@/app/_access/route";
import { openShare } from "@/lib/dashboard/shares";
import { activityStamp } from "@/lib/datasets/activity-stamp";

export const GET = route("public", async ({ param }) => ({
  stamp: await activityStamp((await openShare(param("token"))).dataset.id),
}));
