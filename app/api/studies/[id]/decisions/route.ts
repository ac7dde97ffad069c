import { route } from "@/app/_access/route";
import { decide } from "@/lib/review/decide";

export const POST = route("studies:manage", async ({ param, json, member }) =>
  decide(param("id"), await json(), member.name),
);
