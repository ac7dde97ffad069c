import { route } from "@/app/_access/route";
import { compute } from "@/lib/platform/compute";

export const POST = route("datasets:manage", async ({ param, json, member }) =>
  compute("saveSelection", param("id"), await json(), member.name),
);
