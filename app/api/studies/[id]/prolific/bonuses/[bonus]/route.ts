import { route } from "@/app/_access/route";
import { settleBonus } from "@/lib/recruitment/prolific/bonus";

export const PATCH = route("studies:manage", async ({ param, json, member }) =>
  settleBonus(param("id"), param("bonus"), await json(), member.name),
);
