import { installation } from "@/lib/platform/database";

const ANSWER_WITHIN_MS = 5000;

/** The address at which this lab last ran, if it still does. Another lab there would not know the study's link. */
export async function findServer(linkToken: string): Promise<string | null> {
  const { address } = await installation();
  if (!address) return null;
  const visit = await fetch(`${address}/api/rate/${linkToken}/arrive`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ query: {} }),
    redirect: "error",
    signal: AbortSignal.timeout(ANSWER_WITHIN_MS),
  })
    .then((response) => response.json() as Promise<{ stage?: unknown } | null>)
    .catch(() => null);
  return visit?.stage === "consent" ? address : null;
}
