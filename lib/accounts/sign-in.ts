import pLimit from "p-limit";
import { z } from "zod";
import { LabError } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import { config } from "@/lib/platform/config";
import { db } from "@/lib/platform/database";
import { oncePerProcess } from "@/lib/platform/once-per-process";
import { currentSession, handleAuthRequest } from "./auth";
import { isKnownBrowser, knownBrowserCookie } from "./known-browser";
import { LONGEST_PASSWORD } from "./password-rules";
import { countPasswordTry, type Guesser } from "./password-tries";

const MOST_WAITING = 200;

/** A check takes a core for about a tenth of a second. One at a time leaves the other cores to annotators. */
const lanes = oncePerProcess("password checks", () => ({ known: pLimit(1), unknown: pLimit(1) }));

// Tries wait their turn in memory.
const password = z.string().max(LONGEST_PASSWORD, `must be at most ${LONGEST_PASSWORD} characters`);
// The library would take other fields too, such as an address to redirect to.
const signInSchema = z.object({
  email: z.string().trim().toLowerCase().max(254).pipe(z.email("must be an email address")),
  password,
});
const changeSchema = z.object({ currentPassword: password, newPassword: password });

/** `address` is the client's. */
export async function signIn(request: Request, input: unknown, address: string): Promise<Response> {
  const body = parseInput(signInSchema, input);
  const isKnown = await isKnownBrowser(request.headers, body.email);
  return checkPassword(request, body, { email: body.email, isKnown, address });
}

export function changePassword(request: Request, input: unknown, email: string): Promise<Response> {
  const body = { ...parseInput(changeSchema, input), revokeOtherSessions: true };
  return checkPassword(request, body, { email, isKnown: true });
}

export async function signOut(request: Request): Promise<Response> {
  // The library answers "signed out" even if it could not end the session.
  const current = await currentSession(request.headers);
  if (current) await db().session.deleteMany({ where: { id: current.session.id } });
  return withCookies(request, (await handleAuthRequest(request, {})).headers.getSetCookie());
}

async function checkPassword(request: Request, body: object, guesser: Guesser): Promise<Response> {
  const lane = lanes.get()[guesser.isKnown ? "known" : "unknown"];
  if (lane.pendingCount >= MOST_WAITING)
    throw new LabError("too-many", "Too many people are signing in at once. Try again in a minute.");
  return lane(async () => {
    const wasRight = await countPasswordTry(guesser);
    const response = await handleAuthRequest(request, body);
    if (!response.ok) return response;
    await wasRight();
    return withCookies(request, [
      ...response.headers.getSetCookie(),
      await knownBrowserCookie(guesser.email),
    ]);
  });
}

/** Without the library's own body, which would show the session's token to scripts. */
function withCookies({ headers }: Request, cookies: string[]): Response {
  const isHttps = [config().publicUrl, headers.get("x-forwarded-proto")].some((at) =>
    at?.startsWith("https"),
  );
  const response = Response.json({}, { headers: { "Cache-Control": "no-store" } });
  for (const cookie of cookies)
    response.headers.append(
      "Set-Cookie",
      isHttps && !/; Secure/i.test(cookie) ? `${cookie}; Secure` : cookie,
    );
  return response;
}
