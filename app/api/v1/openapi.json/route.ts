import { addressOf } from "@/app/_access/origin";
import { route } from "@/app/_access/route";
import { openApiDocument } from "@/app/api/v1/_operations/openapi";

export const GET = route("public", async ({ request }) => openApiDocument(addressOf(request.headers)));
