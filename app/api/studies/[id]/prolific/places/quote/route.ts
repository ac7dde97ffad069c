import { route } from "@/app/_access/route";
import { addressOf } from "@/app/_access/origin";
import { quotePlaces } from "@/lib/recruitment/prolific/buy-places";

export const POST = route("studies:manage", ({ request, param }) =>
  quotePlaces(param("id"), addressOf(request.headers)),
);
