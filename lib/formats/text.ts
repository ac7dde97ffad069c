import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import type { ZodType } from "zod";
import { safeParseBounded } from "@/lib/bounded-parse";
import { messageOf } from "@/lib/errors";
import { describeIssue } from "@/lib/validation-messages";
import { formatCount, quoted } from "@/lib/wording";
import { refuse, type SourceFile } from "./bundle";
import { describeOverLength, IMPORT_LIMITS, refuseAsTooLarge, refuseOverSize } from "./limits";

/** UTF-8, or what a byte order mark says. */
export function readText({ path, bytes }: SourceFile): string {
  const text = legacyHookDecode(bytes);
  if (text.slice(0, 8).includes("\0") || (text.includes("\0") && text.includes("\ufffd")))
    refuse(path, 'this is not a text file. From a spreadsheet, save it as .xlsx or "CSV UTF-8".');
  for (const [mark, cause] of [
    ["\ufffd", 'this line is not UTF-8 text. Save the file as "CSV UTF-8".'],
    ["\0", "this line holds a NUL character, which is not text. Remove it."],
  ] as const) {
    const found = text.indexOf(mark);
    if (found >= 0) refuse(`${path}, line ${text.slice(0, found).split(/\r\n?|\n/).length}`, cause);
  }
  return text;
}

/** For text copied from a chat or a README. The lines keep their numbers. */
export function withoutCodeFence(text: string): string {
  return /^\s*```/.test(text) ? text.replace(/^```\w*[ \t]*$/gm, "") : text;
}

export function parseJson(text: string, at: string): unknown {
  refuseOverSize(at, text.length, IMPORT_LIMITS.jsonBytes, "of JSON. CSV and JSON Lines may be larger");
  assertContainerCount(text, at);
  try {
    return JSON.parse(withoutNaN(withoutUnstorable(text)));
  } catch (error) {
    return refuse(at, `this is not valid JSON (${messageOf(error).replace(/\s+/g, " ")}).`);
  }
}

/** Counts brackets inside strings too, which is close enough for a limit and much faster. */
function assertContainerCount(json: string, at: string): void {
  const limit = IMPORT_LIMITS.jsonContainers;
  if (json.length <= limit) return;
  let count = 0;
  for (const bracket of "{[")
    for (let index = json.indexOf(bracket); index >= 0; index = json.indexOf(bracket, index + 1))
      if (++count > limit) refuseAsTooLarge(at, `${formatCount(limit)} objects and arrays in one JSON text`);
}

/** Python writes a missing number as NaN, which is not JSON. */
function withoutNaN(json: string): string {
  if (!json.includes("NaN")) return json;
  return json.replace(/("[^"\\]*(?:\\.[^"\\]*)*"?)|\bNaN\b/g, (_, string?: string) => string ?? "null");
}

/** PostgreSQL stores neither NUL nor half of a surrogate pair, and only an escape can write them. */
function withoutUnstorable(json: string): string {
  if (!/\\u(0000|d[89a-f])/i.test(json)) return json;
  const escapes = /(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\u(?:0000|d[89a-f]\w\w)/gi;
  return json.replace(escapes, (_, sound?: string) => sound ?? "\\ufffd");
}

export function readJsonAs<T>(file: SourceFile, schema: ZodType<T>): T {
  return checkJson(file.path, parseJson(readText(file), file.path), schema);
}

export function checkJson<T>(name: string, value: unknown, schema: ZodType<T>): T {
  const result = safeParseBounded(schema, value);
  if (!result.success) refuse(name, `${describeIssue(result.issues[0]!)}.`);
  assertStringLengths(name, result.data);
  return result.data;
}

/** Checks every key and string below `root`. Iterative, since JSON can be nested deeper than the call stack. */
function assertStringLengths(at: string, root: unknown): void {
  const maxLength = IMPORT_LIMITS.documentStringLength;
  const pending = [root];
  while (pending.length > 0) {
    const container = pending.pop() as Record<string, unknown>;
    for (const key of Array.isArray(container) ? container.keys() : Object.keys(container ?? {})) {
      const member = container[key];
      if (typeof key === "string" && key.length > maxLength)
        refuse(at, describeOverLength("a key", key, maxLength));
      if (typeof member === "object") pending.push(member);
      else if (typeof member === "string" && member.length > maxLength)
        refuse(at, describeOverLength(`the text of ${quoted(String(key))}`, member, maxLength));
    }
  }
}
