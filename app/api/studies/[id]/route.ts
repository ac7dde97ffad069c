import { route } from "@/app/_access/route";
import { deleteStudy } from "@/lib/studies/delete-study";
import { updateDraft } from "@/lib/studies/drafts";
import { steerStudy } from "@/lib/studies/steer-study";

export const PUT = route("studies:manage", async ({ param, json }) => updateDraft(param("id"), await json()));

export const PATCH = route("studies:manage", async ({ param, json, member }) =>
  steerStudy(param("id"), await json(), member.name),
);

export const DELETE = route("studies:manage", ({ param }) => deleteStudy(param("id")));
