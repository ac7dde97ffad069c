import { route } from "@/app/_access/route";
import { cloneStudy } from "@/lib/studies/drafts";

export const POST = route("studies:manage", ({ param }) => cloneStudy(param("id")));
