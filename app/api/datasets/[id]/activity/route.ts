import { route } from "@/app/_access/route";
import { activityStamp } from "@/lib/datasets/activity-stamp";

export const GET = route("datasets:read", async ({ param }) => ({ stamp: await activityStamp(param("id")) }));
