import { route } from "@/app/_access/route";
import { amendTexts } from "@/lib/studies/amend-study";

export const PATCH = route("studies:manage", async ({ param, json, member }) =>
  amendTexts(param("id"), await json(), member.name),
);
