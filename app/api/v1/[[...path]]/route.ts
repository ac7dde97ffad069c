import { type Call, route } from "@/app/_access/route";
import { LabError } from "@/lib/errors";
import { quoted } from "@/lib/wording";

/** Answers paths that no operation matches, for which Next would render its HTML page. */
function rejectUnknownPath({ request }: Call<null>): never {
  const path = quoted(new URL(request.url).pathname);
  throw new LabError("not-found", `The API has no path ${path}. /api/v1/openapi.json lists its operations.`);
}

export const GET = route("public", rejectUnknownPath);
export const POST = route("public", rejectUnknownPath);
export const PUT = route("public", rejectUnknownPath);
export const PATCH = route("public", rejectUnknownPath);
export const DELETE = route("public", rejectUnknownPath);
