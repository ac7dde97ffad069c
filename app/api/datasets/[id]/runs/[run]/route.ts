import { route } from "@/app/_access/route";
import { deleteRun } from "@/lib/prediction/delete-run";
import { editRun } from "@/lib/prediction/edit-run";

export const PATCH = route("runs:start", async ({ param, json }) =>
  editRun(param("id"), param("run"), await json()),
);
export const DELETE = route("runs:start", ({ param }) => deleteRun(param("id"), param("run")));
