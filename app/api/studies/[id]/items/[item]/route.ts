import { route } from "@/app/_access/route";
import { toSerial } from "@/app/_access/params";
import { amendItem } from "@/lib/studies/amend-study";

export const PATCH = route("studies:manage", async ({ param, json, member }) =>
  amendItem(param("id"), toSerial(param("item")), await json(), member.name),
);
