import { route } from "@/app/_access/route";
import { defineGold } from "@/lib/evaluation/define-gold";

export const POST = route("golds:define", async ({ param, json }) => defineGold(param("id"), await json()));
