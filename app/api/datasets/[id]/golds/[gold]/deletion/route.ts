import { route } from "@/app/_access/route";
import { can } from "@/lib/accounts/permissions";
import { describeGoldDeletion } from "@/lib/evaluation/delete-gold";

export const GET = route("golds:define", async ({ param, member }) => ({
  question: await describeGoldDeletion(param("id"), param("gold"), can(member, "datasets:manage")),
}));
