import { route } from "@/app/_access/route";
import { toSerial } from "@/app/_access/params";
import { eraseParticipant } from "@/lib/review/erase-participant";

export const DELETE = route("studies:manage", ({ param, member }) =>
  eraseParticipant(param("id"), toSerial(param("participant")), member.name),
);
