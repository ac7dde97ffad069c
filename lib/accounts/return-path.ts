const PLACEHOLDER_ORIGIN = "http://lab.invalid";

/** The page to open after signing in. Anything but the path of one of this lab's pages gives the home page. */
export function parseReturnPath(input: string | null | undefined): string {
  const url = input?.startsWith("/") ? URL.parse(input, PLACEHOLDER_ORIGIN) : null;
  // Normalisation turns `/.//host` into `//host`, which a browser reads as another origin.
  if (url?.origin !== PLACEHOLDER_ORIGIN || /^\/(\/|(api|sign-in)(\/|$))/.test(url.pathname)) return "/";
  // Next adds this cache key to client-side navigations.
  if (url.searchParams.has("_rsc")) url.searchParams.delete("_rsc");
  return url.pathname + url.search;
}

export function buildSignInPath(requestedPath: string | null): string {
  const returnPath = parseReturnPath(requestedPath);
  return returnPath === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next: returnPath })}`;
}
