import { route } from "@/app/_access/route";
import { syncWithProlific } from "@/lib/recruitment/prolific/sync";

export const POST = route("studies:manage", ({ param, member }) =>
  syncWithProlific(param("id"), member.name),
);
