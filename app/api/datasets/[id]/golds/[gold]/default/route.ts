import { route } from "@/app/_access/route";
import { setDefaultGold } from "@/lib/evaluation/set-default-gold";

export const PUT = route("datasets:manage", ({ param }) => setDefaultGold(param("id"), param("gold")));
