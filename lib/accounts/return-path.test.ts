import fc from "fast-check";
import { expect, test } from "vitest";
import { buildSignInPath, parseReturnPath } from "./return-path";

const ORIGIN = "https://lab.example.org";

test("a page's path and query survive the sign-in page, without Next's cache key", () => {
  const path = "/datasets/1/compounds?q=fruit+cake%26pie&gold=2";
  for (const requestedPath of [path, `${path}&_rsc=abc`])
    expect(parseReturnPath(new URL(buildSignInPath(requestedPath), ORIGIN).searchParams.get("next"))).toBe(
      path,
    );
  expect(buildSignInPath("/?_rsc=abc")).toBe("/sign-in");
});

test.each([
  undefined,
  "",
  "https://other.example/team",
  "//other.example",
  "/\\other.example",
  "/\t/other.example",
  "/.//other.example",
  "/a/..//other.example",
  "javascript:alert(1)",
  "//",
  "/sign-in?next=/team",
  "/api/datasets/1/export/gold",
])("%j leads to the home page", (input) => {
  expect(parseReturnPath(input)).toBe("/");
});

test("no input leads to another origin", () => {
  const parts = [
    "/",
    "//",
    "\\",
    ".",
    "..",
    "%2e",
    "%2f",
    "\t",
    "\n",
    "@",
    ":",
    "?",
    "#",
    "https:",
    "other.example",
    "lab.invalid",
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts)), (chosenParts) => {
      expect(new URL(parseReturnPath(`/${chosenParts.join("")}`), ORIGIN).origin).toBe(ORIGIN);
    }),
    { numRuns: 3000 },
  );
});
