import { route } from "@/app/_access/route";
import { can } from "@/lib/accounts/permissions";
import { deleteGold } from "@/lib/evaluation/delete-gold";

export const DELETE = route("golds:define", ({ param, member }) =>
  deleteGold(param("id"), param("gold"), can(member, "datasets:manage")),
);
