import { formatOptionsForBrowser } from "@/lib/option-names";

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

/** Throws an error whose message can be shown as it is. */
export async function callApi<Result>(method: Method, url: string, body: object = {}): Promise<Result> {
  const payload =
    body instanceof FormData || body instanceof Blob
      ? { body }
      : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(url, { method, ...(method !== "GET" && payload) }).catch(() => {
    throw new Error("The server cannot be reached. Is Compound Lab still running?");
  });
  const result = (await response.json().catch(() => null)) as (Result & { message?: string }) | null;
  if (!response.ok || result === null)
    throw new Error(
      formatOptionsForBrowser(result?.message ?? `The server answered with status ${response.status}.`),
    );
  return result;
}
