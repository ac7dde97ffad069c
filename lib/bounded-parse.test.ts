import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { safeParseBounded } from "./bounded-parse";

const ELEMENT_COUNT = 20_000;
const createList = (value, length = ELEMENT_COUNT) => Array(length).fill(value);
const createRecord = (value) =>
  Object.fromEntries(createList(value).map((entry, index) => [`k${index}`, entry]));

test.each([
  ["an array", (row) => z.object({ rows: z.array(row).max(100) }), { rows: createList("") }, ["rows", 0]],
  ["a record", (row) => z.record(z.string(), row), createRecord(""), ["k0"]],
  ["record keys", (row) => z.record(row, z.string()), createRecord(""), ["k0"]],
  ["nested arrays", (row) => z.array(z.array(row)), createList(createList("", 10), 2000), [0, 0]],
  ["a wrapped array", (row) => z.array(row).transform(String).nullish().default(""), createList(""), [0]],
  ["a tuple", (row) => z.tuple([z.array(row)]), [createList("")], [0, 0]],
  ["a union", (row) => z.union([z.string(), z.array(row)]), createList(""), [0]],
])("validation of %s stops early", (_, createSchema, input, firstPath) => {
  let checkCount = 0;
  const row = z.string().refine(() => ++checkCount < 0);
  const { success, issues } = safeParseBounded(createSchema(row), input);
  expect([success, issues[0].path]).toEqual([false, firstPath]);
  expect(checkCount).toBeLessThan(100);
});

test("accepts exactly what safeParse accepts, with the same data", () => {
  const schema = z.object({
    list: z.union([z.array(z.string()), z.array(z.int())]).optional(),
    lenient: z.array(z.string()).catch([]),
    record: z.record(z.string().max(3), z.array(z.int().nullable())).default({}),
  });
  const list = fc.oneof(
    ...[fc.string(), fc.integer(), fc.jsonValue()].map((item) => fc.array(item, { size: "medium" })),
  );
  const record = fc.dictionary(fc.string({ maxLength: 4 }), list, { maxKeys: 2 });
  fc.assert(
    fc.property(fc.record({ list, lenient: list, record }, { requiredKeys: ["lenient"] }), (input) => {
      const [bounded, plain] = [safeParseBounded(schema, input), schema.safeParse(input)];
      expect([bounded.success, bounded.data]).toEqual([plain.success, plain.data]);
    }),
  );
});
