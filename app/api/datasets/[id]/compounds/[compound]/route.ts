import { toSerial } from "@/app/_access/params";
import { route } from "@/app/_access/route";
import { correctCompound } from "@/lib/datasets/correct-compound";
import { deleteCompound } from "@/lib/datasets/delete-compound";

export const PATCH = route("datasets:manage", async ({ param, json, member }) =>
  correctCompound(param("id"), toSerial(param("compound")), await json(), member.name),
);

export const DELETE = route("datasets:manage", ({ param }) =>
  deleteCompound(param("id"), toSerial(param("compound"))),
);
