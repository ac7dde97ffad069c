import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { openApiDocument } from "./openapi";

const API = join(import.meta.dirname, "..");
const { paths } = openApiDocument("https://lab.test");

test("the document lists exactly the operations that the routes serve", () => {
  const served = readdirSync(API, { recursive: true })
    .filter((file) => file.endsWith("route.ts") && !/^(openapi\.json|\[\[\.\.\.path)/.test(file))
    .flatMap((file) =>
      [
        ...readFileSync(join(API, file), "utf8").matchAll(/export const (\w+) = (?:.*OPERATIONS\.(\w+))?/g),
      ].map(
        ([, method, id]) =>
          `${method.toLowerCase()} /${dirname(file).replaceAll(/\[(\w+)\]/g, "{$1}")} ${id}`,
      ),
    );
  const documented = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { operationId }]) => `${method} ${path} ${operationId}`),
  );
  expect(documented.sort()).toEqual(served.sort());
});

test("bodies, queries and roles come from what the handlers check", () => {
  const { post } = paths["/datasets/{dataset}/predictions"];
  expect(post.description).toBe("Roles: researcher, admin.");
  expect(post.requestBody.content["application/json"].schema).toMatchObject({
    required: ["label", "predictions"],
    properties: {
      predictions: { items: { properties: { aspect: { enum: ["modifier", "head", "phrase"] } } } },
    },
  });
  const required = paths["/datasets/{dataset}/release"].get.parameters.filter((one) => one.required);
  expect(required.map(({ name }) => name)).toEqual(["dataset", "licence", "authors"]);
});
