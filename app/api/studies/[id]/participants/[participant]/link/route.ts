import { route } from "@/app/_access/route";
import { toSerial } from "@/app/_access/params";
import { reissueLink } from "@/lib/recruitment/personal-links";

export const POST = route("studies:manage", ({ param, member }) =>
  reissueLink(param("id"), toSerial(param("participant")), member.name),
);
