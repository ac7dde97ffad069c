import { route } from "@/app/_access/route";
import { payBonus } from "@/lib/recruitment/prolific/bonus";

export const POST = route("studies:manage", async ({ param, json, member }) =>
  payBonus(param("id"), await json(), member.name),
);
