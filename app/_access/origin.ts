import { LabError } from "@/lib/errors";
import { config } from "@/lib/platform/config";

export type SentHeaders = Pick<Headers, "get">;

/** Set by the web process, whatever the caller sent: the address or network that rate limits count. */
export const CLIENT_HEADER = "x-compoundlab-client";

/** Set by the web process, whatever the caller sent: the request's path and query, which Next does not give pages. */
export const PATH_HEADER = "x-compoundlab-path";

function hostOf(headers: SentHeaders): string {
  return (headers.get("x-forwarded-host") ?? headers.get("host") ?? "").split(",")[0]!.trim();
}

/** Browsers say where a request comes from in one of two headers. A request with neither is not a browser's. */
function isFromAnotherSite(headers: SentHeaders): boolean {
  const site = headers.get("sec-fetch-site");
  if (site) return site !== "same-origin" && site !== "none";
  const origin = headers.get("origin");
  return origin !== null && URL.parse(origin)?.host !== hostOf(headers) && origin !== config().publicUrl;
}

export function refuseOtherSites(headers: SentHeaders): void {
  if (isFromAnotherSite(headers)) throw new LabError("forbidden", "Requests from other sites are refused.");
}

/** Where the links that a member hands out should point: COMPOUNDLAB_URL, or else the address that they are using. */
export function addressOf(headers: SentHeaders): string {
  return (
    config().publicUrl ??
    `${headers.get("x-forwarded-proto")?.startsWith("https") ? "https" : "http"}://${hostOf(headers)}`
  );
}
