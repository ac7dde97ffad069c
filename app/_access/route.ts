import { ownerOfToken } from "@/lib/accounts/api-tokens";
import { currentMember } from "@/lib/accounts/auth";
import { can, type Member, type Permission } from "@/lib/accounts/permissions";
import { LabError } from "@/lib/errors";
import { describeFailure } from "./failure";
import { refuseOtherSites } from "./origin";
import { paramReader, type RouteParams } from "./params";
import { readJson } from "./read-body";

export interface Call<Who> {
  request: Request;
  /** A segment of the route's path, by its name in brackets. */
  param: (name: string) => string;
  /** The same for a segment that holds a name, which can be any text. */
  nameParam: (name: string) => string;
  member: Who;
  json: () => Promise<unknown>;
}

type Handler = (request: Request, context: { params: Promise<RouteParams> }) => Promise<Response>;

/**
 * The only way to write an API handler, as the linter sees to. It checks the permission and refuses
 * other sites' requests. A result that is not a Response is sent as JSON.
 */
export function route<Needed extends Permission | "public">(
  permission: Needed,
  handle: (call: Call<Needed extends "public" ? null : Member>) => Promise<unknown>,
): Handler {
  return async (request, context) => {
    try {
      if (request.method !== "GET") refuseOtherSites(request.headers);
      const member = permission === "public" ? null : await authorise(request, permission);
      const params = await context.params;
      const result = await handle({
        request,
        param: paramReader(params),
        nameParam: paramReader(params, /^[^\0]+$/),
        member: member as never,
        json: () => readJson(request),
      });
      return result instanceof Response
        ? result
        : Response.json(result ?? {}, { headers: { "Cache-Control": "no-store" } });
    } catch (err) {
      const { status, message } = describeFailure(err);
      return Response.json({ message }, { status });
    }
  };
}

async function authorise({ url, headers }: Request, permission: Permission): Promise<Member> {
  // A token opens nothing but the REST API, so a leaked one cannot make accounts or more tokens.
  const takesTokens = new URL(url).pathname.startsWith("/api/v1/");
  const token = takesTokens ? /^Bearer +(.*)$/i.exec(headers.get("authorization") ?? "")?.[1] : undefined;
  const member = token === undefined ? await currentMember(headers) : await ownerOfToken(token);
  if (!member) {
    throw new LabError(
      "unauthenticated",
      takesTokens
        ? 'Send a valid token from the Account page as "Authorization: Bearer TOKEN".'
        : "Please sign in.",
    );
  }
  if (!can(member, permission)) throw new LabError("forbidden", "Only an admin can do this.");
  return member;
}
