import type { z } from "zod";
import { splitCamelCase } from "./option-names";
import { cutShort, formatCount, listFirst, plural, quoted } from "./wording";

const MAX_LISTED_VALUES = 20;
const MAX_KEY_LENGTH = 80;

const TYPE_NAMES: Partial<Record<string, string>> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "an object",
  record: "an object",
};

/** Zod error map. It applies where the schema has no message of its own; undefined retains Zod's. */
export function describeRequirement(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined
        ? "is required"
        : `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case "too_small":
      if (Number(issue.minimum) === 1 && ["string", "array"].includes(issue.origin))
        return "must not be empty";
      return describeBound(issue.origin, issue.inclusive ? "at least" : "more than", Number(issue.minimum));
    case "too_big":
      return describeBound(issue.origin, issue.inclusive ? "at most" : "less than", Number(issue.maximum));
    case "invalid_value":
      return `must be one of ${listFirst(issue.values.map(String), MAX_LISTED_VALUES)}`;
    case "unrecognized_keys":
      return `unknown ${issue.keys.length === 1 ? "field" : "fields"} ${listFirst(issue.keys.slice(0, MAX_LISTED_VALUES + 1).map(quoted), MAX_LISTED_VALUES)}`;
    case "invalid_format":
      return issue.format === "regex" ? "has an invalid format" : `must be a valid ${issue.format}`;
    case "custom":
    case "invalid_element":
    case "invalid_key":
    case "invalid_union":
    case "not_multiple_of":
      return undefined;
  }
}

/** An issue with its path in words and its indexes counted from 1: `score in item 4 of predictions: must be a number`. */
export function describeIssue({ path, message }: Pick<z.core.$ZodIssue, "path" | "message">): string {
  const location = path
    .map((key, index) =>
      typeof key === "number"
        ? `item ${formatCount(key + 1)}${index > 0 ? " of" : ""}`
        : `${describeKey(cutShort(String(key), MAX_KEY_LENGTH))}${index > 0 ? " in" : ""}`,
    )
    .reverse()
    .join(" ");
  return location ? `${location}: ${message}` : message;
}

/** A field name in words. Any other key is that of a record's entry. */
function describeKey(key: string): string {
  return /^[a-z]\w*$/i.test(key) ? splitCamelCase(key, " ") : `entry ${quoted(key)}`;
}

function describeBound(origin: string, relation: string, bound: number): string {
  if (origin === "string") return `must have ${relation} ${plural(bound, "character")}`;
  if (origin === "array") return `must have ${relation} ${plural(bound, "item")}`;
  return `must be ${relation} ${bound.toLocaleString("en", { maximumSignificantDigits: 21 })}`;
}
