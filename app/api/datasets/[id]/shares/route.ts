import { route } from "@/app/_access/route";
import { shareDashboard } from "@/lib/dashboard/shares";

export const POST = route("dashboards:share", async ({ param, json, member }) =>
  shareDashboard(param("id"), await json(), member),
);
