import { betterAuth } from "better-auth/minimal";
import { ANNOTATORS_CALLS, ENTRY_POINTS } from "./support/entry-points";
import { expect, test } from "./support/fixtures";
import { ADMIN, createAccount } from "./support/lab";

// Written out here, apart from the app's own table. Whatever is not listed is for admins alone.
const FOR_ANYONE = [
  "GET /sign-in",
  "GET /welcome/[token]",
  "GET /rate/[token]",
  "GET /shared/[token]",
  "GET /api/shared/[token]/activity",
  "GET /api/health",
  "GET /api/health/web",
  "GET /api/v1/openapi.json",
  "POST /api/auth/sign-in/email",
  "POST /api/welcome/[token]",
  ...["GET", "POST", "PUT", "PATCH", "DELETE"].map((method) => `${method} /api/v1/[[...path]]`),
  ...ANNOTATORS_CALLS,
];
const FOR_RESEARCHERS = [
  "GET /",
  "GET /account",
  ...["", "/compounds", "/studies", "/generate", "/runs", "/data"].map((tab) => `GET /datasets/[id]${tab}`),
  "GET /datasets/[id]/imports",
  "GET /datasets/[id]/imports/[import]",
  "GET /api/v1/datasets/[dataset]/imports",
  ...["GET", "POST"].map((method) => `${method} /api/v1/datasets/[dataset]/imports/[import]/undo`),
  "GET /corpora",
  "GET /datasets/[id]/compounds/[compound]",
  "GET /datasets/[id]/compounds/heads/[head]",
  "GET /studies/[id]",
  "GET /api/images/[id]",
  "GET /api/datasets/[id]/activity",
  "GET /api/datasets/[id]/export/[table]",
  ...["runs", "runs/update", "generation", "generation/plan", "prompts"].map(
    (path) => `POST /api/datasets/[id]/${path}`,
  ),
  ...["PUT", "POST"].map((method) => `${method} /api/datasets/[id]/terms/[term]/definitions`),
  ...["PATCH", "DELETE"].map((method) => `${method} /api/datasets/[id]/runs/[run]`),
  ...["GET", "PATCH", "DELETE"].map((method) => `${method} /api/v1/datasets/[dataset]/runs/[run]`),
  "GET /jobs",
  ...["cancel", "retry"].flatMap((verb) => [
    `POST /api/jobs/[id]/${verb}`,
    `POST /api/v1/jobs/[job]/${verb}`,
  ]),
  "POST /api/datasets/[id]/golds",
  "POST /api/datasets/[id]/golds/[gold]/freeze",
  "DELETE /api/datasets/[id]/golds/[gold]",
  "GET /api/datasets/[id]/golds/[gold]/deletion",
  "DELETE /api/v1/datasets/[dataset]/golds/[gold]",
  "POST /api/datasets/[id]/shares",
  "DELETE /api/datasets/[id]/shares/[share]",
  "POST /api/account/tokens",
  "DELETE /api/account/tokens/[id]",
  "GET /api/v1/me",
  "POST /api/v1/datasets/[dataset]/golds",
  "GET /api/v1/datasets",
  ...[
    "compounds",
    "gold",
    "golds",
    "judgements",
    "participants",
    "picks",
    "definitions",
    "predictions",
    "runs",
    "jobs",
    "evaluation",
    "all.json",
    "release",
  ].map((path) => `GET /api/v1/datasets/[dataset]/${path}`),
  "POST /api/v1/datasets/[dataset]/predictions",
  ...["runs", "generation", "generation/plan"].map((path) => `POST /api/v1/datasets/[dataset]/${path}`),
  "POST /api/auth/change-password",
  "POST /api/auth/sign-out",
];

/** Ids that name nothing, so that whoever is let in changes nothing. */
async function call(request, entryPoint, headers) {
  const [method, path] = entryPoint.split(" ");
  const data = method === "GET" ? undefined : {};
  const response = await request.fetch(path.replaceAll(/\[\w+\]/g, "0"), {
    method,
    data,
    headers,
    maxRedirects: 0,
  });
  const status = response.status();
  return status === 307 && /^\/sign-in(\?|$)/.test(response.headers().location) ? 401 : status;
}

test("every page and handler lets in exactly the roles that it is meant for", async ({
  visitor,
  api,
  lab,
}) => {
  expect(ENTRY_POINTS).toEqual(expect.arrayContaining([...FOR_ANYONE, ...FOR_RESEARCHERS]));
  // Last, since it ends the session.
  const inOrder = [...ENTRY_POINTS.filter((entry) => !entry.endsWith("sign-out")), "POST /api/auth/sign-out"];
  const roles = {
    nobody: { allowed: FOR_ANYONE, refusal: 401 },
    researcher: { allowed: [...FOR_ANYONE, ...FOR_RESEARCHERS], refusal: 403 },
    admin: { allowed: ENTRY_POINTS },
  };
  for (const [role, { allowed, refusal }] of Object.entries(roles)) {
    const page = await visitor();
    if (role !== "nobody") {
      const { path } = await api("POST", "team/invitations", { role });
      await createAccount(page, path, { ...ADMIN, email: `walking-${role}@lab.test` });
    }
    for (const entryPoint of inOrder) {
      // An admin's call would download the release; the first visit's test makes that call to a stand-in.
      if (role === "admin" && entryPoint === "POST /api/import/composigen") continue;
      const status = await call(page.request, entryPoint, { Origin: lab.url });
      const name = `${entryPoint} as ${role}`;
      if (allowed.includes(entryPoint)) expect([200, 307, 400, 404, 409], name).toContain(status);
      else expect(status, name).toBe(refusal);
    }
  }
});

test("of the auth library's endpoints, only signing in and out and changing a password can be reached", async ({
  admin,
  visitor,
}) => {
  const { api } = betterAuth({
    secret: "only its list of endpoints is read here",
    baseURL: "http://lab.test",
  });
  const paths = Object.values(api).flatMap(({ path }) =>
    path ? `/api/auth${path.replaceAll(/:\w+/g, "0")}` : [],
  );
  expect(paths).toContain("/api/auth/sign-up/email");
  const unused = paths.filter((path) => !ENTRY_POINTS.includes(`POST ${path}`));
  expect(paths.length - unused.length).toBe(3);
  for (const { request } of [admin, await visitor()])
    for (const path of unused)
      for (const method of ["GET", "POST"]) expect(await call(request, `${method} ${path}`), path).toBe(404);
});

test("another site cannot make an admin's browser change anything", async ({ admin }) => {
  for (const entryPoint of ENTRY_POINTS.filter((entry) => !entry.startsWith("GET")))
    expect(await call(admin.request, entryPoint, { Origin: "https://elsewhere.test" }), entryPoint).toBe(403);
});
