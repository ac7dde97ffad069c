import { ESLint } from "eslint";
import tseslint from "typescript-eslint";
import { expect, test } from "vitest";

// The project's own configuration, without the type information that made-up files cannot have.
const eslint = new ESLint({ overrideConfig: tseslint.configs.disableTypeChecked });

async function brokenRules(filePath, code) {
  const [{ messages }] = await eslint.lintText(code, { filePath });
  return messages.filter(({ ruleId }) => !ruleId || ruleId.startsWith("lab/")).map(({ ruleId }) => ruleId);
}

test.each([
  ["lib/stats/x.ts", 'import "@/lib/platform/database";'],
  ["lib/formats/deep/x.ts", 'import "../../platform/database";'],
  ["lib/semantics/x.ts", 'await import("node:http");'],
  ["lib/errors.ts", 'import "pg";'],
  ["lib/platform/x.ts", 'export * from "@/lib/datasets/find-dataset";'],
  ["lib/datasets/x.ts", 'import "next/headers";'],
  ["lib/datasets/x.ts", 'import "@/test-support/use-lab";'],
  ["lib/platform/compute.ts", 'import "@/workers/compute";'],
  ["app/x.ts", 'export { db } from "@/lib/platform/database";'],
  ["components/x.tsx", 'import "@/lib/models/onnx-text-encoder";'],
  ["cli/x.ts", 'import "@/app/layout";'],
])("%s may not say %s", async (path, code) => {
  expect(await brokenRules(path, code)).toEqual(["lab/import-direction"]);
});

test.each([
  ["app/api/x/route.ts", "export function GET() {}"],
  ["app/api/x/route.ts", "export const POST = async () => {};"],
  ["app/api/[id]/route.ts", "export const GET = route(), DELETE = other();"],
  ["app/api/x/route.ts", "export const { GET } = route();"],
  ["app/api/x/route.ts", "const handler = () => {}; export { handler as PUT };"],
  ["app/api/x/route.ts", 'export * from "./handlers";'],
  ["app/page.tsx", "export default function Home() {}"],
  ["app/(lab)/x/page.tsx", 'export { default } from "./other";'],
  ["app/actions.ts", '"use server";'],
  ["components/x.tsx", 'export async function save() { "use server"; }'],
])("%s may not say %s", async (path, code) => {
  expect(await brokenRules(path, code)).toEqual(["lab/guarded-entry-points"]);
});

test.each([
  ["app/api/x/route.ts", 'export const dynamic = "force-dynamic"; export const GET = route("public");'],
  ["app/x/page.tsx", 'export const metadata = {}; export default page("public");'],
  ["app/layout.tsx", "export default function Layout() {}"],
  ["app/x.ts", 'import "@/lib/datasets/find-dataset";'],
  ["lib/formats/x.ts", 'import "papaparse"; import "@/lib/errors"; import "../semantics/spelling";'],
  ["lib/datasets/x.ts", 'import "@/lib/platform/database";'],
])("%s may say %s", async (path, code) => {
  expect(await brokenRules(path, code)).toEqual([]);
});
