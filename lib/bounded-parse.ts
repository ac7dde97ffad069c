// Zod reports every issue of an input, so a million invalid array elements take gigabytes and many seconds.
import { z } from "zod";
import { describeRequirement } from "./validation-messages";

const MAX_INVALID_ELEMENTS = 20;
const PARSE_OPTIONS = { error: describeRequirement };

type Issue = z.core.$ZodIssue;
type Schema = z.core.$ZodType;

/** Like `schema.safeParse`, but stops after `MAX_INVALID_ELEMENTS` invalid elements of arrays and records. */
export function safeParseBounded<T>(
  schema: z.ZodType<T>,
  input: unknown,
): { success: true; data: T } | { success: false; issues: Issue[] } {
  const invalidElements: Issue[][] = [];
  collectInvalidElements(schema, input, [], invalidElements);
  if (invalidElements.length >= MAX_INVALID_ELEMENTS)
    return { success: false, issues: invalidElements.flat() };
  const result = schema.safeParse(input, PARSE_OPTIONS);
  return result.success ? result : { success: false, issues: result.error.issues };
}

/** Appends the issues of each invalid element below `value`, innermost first, until there are enough. */
function collectInvalidElements(schema: Schema, value: unknown, path: PropertyKey[], found: Issue[][]): void {
  if (typeof value !== "object" || value === null || found.length >= MAX_INVALID_ELEMENTS) return;
  const members = value as Record<PropertyKey, unknown>;
  const descend = (child: Schema, key: PropertyKey): void => {
    if (typeof members[key] === "object") collectInvalidElements(child, members[key], [...path, key], found);
  };
  const checkElement = (child: Schema, key: PropertyKey, element: unknown = members[key]): void => {
    if (z.validate(child, element)) return;
    const { issues } = z.safeParse(child, element, PARSE_OPTIONS).error!;
    found.push(issues.map((issue) => ({ ...issue, path: [...path, key, ...issue.path] })));
  };
  const checkElements = (child: Schema, keys: Iterable<PropertyKey>, keySchema?: Schema): void => {
    for (const key of keys) {
      const countBefore = found.length;
      descend(child, key);
      if (found.length === countBefore) checkElement(child, key);
      if (keySchema) checkElement(keySchema, key, key);
      if (found.length >= MAX_INVALID_ELEMENTS) return;
    }
  };

  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.type === "array" && Array.isArray(value)) checkElements(def.element, value.keys());
  else if (def.type === "record" && !Array.isArray(value))
    checkElements(
      def.valueType,
      Object.keys(value),
      def.keyType._zod.def.type === "string" ? def.keyType : undefined,
    );
  else if (def.type === "object") for (const key in def.shape) descend(def.shape[key]!, key);
  else if (def.type === "tuple") def.items.forEach(descend);
  else if (def.type === "pipe") collectInvalidElements(def.in, value, path, found);
  else if (def.type === "union") {
    // An option's invalid elements count only if no other option accepts the value.
    const byOption = def.options.map((option) => {
      const elements: Issue[][] = [];
      collectInvalidElements(option, value, path, elements);
      return elements;
    });
    const isAccepted = def.options.some(
      (option, index) => byOption[index]!.length === 0 && z.validate(option, value),
    );
    if (!isAccepted) found.push(...byOption.reduce((a, b) => (b.length > a.length ? b : a), []));
  } else if ("innerType" in def && def.type !== "catch")
    collectInvalidElements(def.innerType, value, path, found);
}
