import { route } from "@/app/_access/route";
import { changeDataset } from "@/lib/datasets/change-dataset";
import { deleteDataset } from "@/lib/datasets/delete-dataset";

export const PATCH = route("datasets:manage", async ({ param, json }) =>
  changeDataset(param("id"), await json()),
);

export const DELETE = route("datasets:manage", ({ param }) => deleteDataset(param("id")));
