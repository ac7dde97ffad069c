import { expect, test } from "vitest";
import { z } from "zod";
import { messageOf } from "./errors";
import { parseInput } from "./parse-input";

const schema = z
  .strictObject({
    ratersPerItem: z.int().min(1).max(1000),
    weight: z.number().gt(0.0001),
    texts: z.object({ consent: z.string().min(1).max(5) }),
    predictions: z.array(z.object({ aspect: z.enum(["head", "modifier"]) })).max(2),
    name: z.string().min(2, "is too short"),
  })
  .partial();

test.each([
  [{ ratersPerItem: 1001 }, "raters per item: must be at most 1,000"],
  [{ ratersPerItem: 1.5 }, "raters per item: must be a whole number"],
  [{ ratersPerItem: "3" }, "raters per item: must be a number"],
  [{ weight: 0 }, "weight: must be more than 0.0001"],
  [{ texts: {} }, "consent in texts: is required"],
  [{ texts: { consent: "" } }, "consent in texts: must not be empty"],
  [{ texts: { consent: "I agree" } }, "consent in texts: must have at most 5 characters"],
  [
    { predictions: [{ aspect: "head" }, { aspect: "tail" }] },
    "aspect in item 2 of predictions: must be one of head, modifier",
  ],
  [{ name: "a" }, "name: is too short"],
  [{ nme: "a" }, 'unknown field "nme"'],
])("parseInput describes the fault of %j in words", (input, message) => {
  expect(() => parseInput(schema, input)).toThrow(expect.objectContaining({ code: "invalid", message }));
});

test("messageOf masks the password of a URL", () => {
  expect(messageOf(new Error("Cannot fetch https://user:secret@hub.test/a@b"))).toBe(
    "Cannot fetch https://…@hub.test/a@b",
  );
});
