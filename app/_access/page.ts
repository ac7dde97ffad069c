import { headers } from "next/headers";
import { forbidden, notFound, redirect } from "next/navigation";
import { cache, type ReactNode } from "react";
import { currentMember } from "@/lib/accounts/auth";
import { can, type Member, type Permission } from "@/lib/accounts/permissions";
import { buildSignInPath } from "@/lib/accounts/return-path";
import { isLabError, SHOWN_DIGEST } from "@/lib/errors";
import { outageOf } from "@/lib/platform/outage";
import { addressOf, PATH_HEADER } from "./origin";
import { paramReader } from "./params";

interface Visit<Who> {
  member: Who;
  /** A segment of the page's path, by its name in brackets. */
  param: (name: string) => string;
  query: (name: string) => string | undefined;
  /** What links that leave the app start with. */
  address: string;
}

interface Props {
  params: Promise<Record<string, string>>;
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

export const signedInMember = cache(async () => currentMember(await headers()).catch(showOutage));

/** Of an error, Next lets the browser see only the digest. */
function showOutage(error: unknown): never {
  const outage = isLabError(error) && error.code === "unavailable" ? error : outageOf(error);
  if (!outage) throw error;
  throw Object.assign(new Error(outage.message, { cause: error }), { digest: SHOWN_DIGEST + outage.message });
}

/**
 * The only way to write a page, as the linter sees to. Layouts cannot guard pages, since
 * Next renders them apart, so they load nothing but who is signed in, and what every member may see.
 */
export function page<Needed extends Permission | "public">(
  permission: Needed,
  render: (visit: Visit<Needed extends "public" ? null : Member>) => ReactNode | Promise<ReactNode>,
): (props: Props) => Promise<ReactNode> {
  return async function GuardedPage({ params, searchParams }) {
    const address = addressOf(await headers());
    const member = permission === "public" ? null : await authorise(permission);
    const search = await searchParams;
    const query = (name: string): string | undefined => [search[name]].flat()[0]?.replaceAll("\0", "");
    try {
      return await render({ member: member as never, param: paramReader(await params), query, address });
    } catch (error) {
      if (isLabError(error) && error.code === "not-found") notFound();
      return showOutage(error);
    }
  };
}

async function authorise(permission: Permission): Promise<Member> {
  const member = (await signedInMember()) ?? redirect(buildSignInPath((await headers()).get(PATH_HEADER)));
  return can(member, permission) ? member : forbidden();
}
