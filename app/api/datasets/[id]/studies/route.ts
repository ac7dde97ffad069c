import { route } from "@/app/_access/route";
import { createDraftFromPreset } from "@/lib/studies/drafts";

export const POST = route("studies:manage", async ({ param, json }) =>
  createDraftFromPreset(param("id"), await json()),
);
