import { route } from "@/app/_access/route";
import { addressOf } from "@/app/_access/origin";
import { buyPlaces } from "@/lib/recruitment/prolific/buy-places";

export const POST = route("studies:manage", async ({ request, param, json, member }) =>
  buyPlaces(param("id"), await json(), addressOf(request.headers), member.name),
);
