import { route } from "@/app/_access/route";
import { addressOf } from "@/app/_access/origin";
import { createProlificDraft, discardProlificDraft } from "@/lib/recruitment/prolific/drafts";

export const POST = route("studies:manage", async ({ request, param, json, member }) =>
  createProlificDraft(param("id"), await json(), addressOf(request.headers), member.name),
);

export const DELETE = route("studies:manage", ({ param, member }) =>
  discardProlificDraft(param("id"), member.name),
);
