import type { ZodType } from "zod";
import { safeParseBounded } from "./bounded-parse";
import { LabError } from "./errors";
import { describeIssue } from "./validation-messages";

const MAX_REPORTED_ISSUES = 5;

export function parseInput<T>(schema: ZodType<T>, input: unknown): T {
  const result = safeParseBounded(schema, input);
  if (result.success) return result.data;
  throw new LabError("invalid", result.issues.slice(0, MAX_REPORTED_ISSUES).map(describeIssue).join("\n"));
}
