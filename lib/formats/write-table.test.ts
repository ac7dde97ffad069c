import fc from "fast-check";
import Papa from "papaparse";
import readXlsxFile from "read-excel-file/node";
import { expect, test } from "vitest";
import { withoutFormulaGuard, writeCsvTable } from "./write-csv";
import { writeJson } from "./write-table";
import { writeXlsx } from "./write-xlsx";
import { writeZip } from "./write-zip";

const awkward = fc.constantFrom(..."=+-@'\"\t\r\n ,;<&\x07".split(""), "_x0041_", "_x", "SUM(A1)", "🌽");
const text = fc.oneof(
  fc.string({ unit: awkward, minLength: 1 }),
  fc.string({ unit: "grapheme", minLength: 1 }),
);
const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
const tables = fc
  .array(fc.record({ text, number }, { noNullPrototype: true }))
  .map((rows) => ({ name: "gold", columns: ["text", "number"], rows }));

async function bytesOf(chunks) {
  const parts = [];
  for await (const chunk of chunks) parts.push(Buffer.from(chunk));
  return Buffer.concat(parts);
}

test("in CSV no text can run as a formula, and all of it reads back", () =>
  fc.assert(
    fc.property(tables, (table) => {
      const { data } = Papa.parse([...writeCsvTable(table)].join(""), {
        header: true,
        newline: "\n",
        delimiter: ",",
        skipEmptyLines: true,
      });
      for (const row of data) expect(row.text).not.toMatch(/^[=+\-@\t\r\n]/);
      expect(
        data.map((row) => ({ text: withoutFormulaGuard(row.text), number: Number(row.number) })),
      ).toEqual(table.rows);
    }),
  ));

test("in xlsx text and numbers keep their types and values", () =>
  fc.assert(
    fc.asyncProperty(tables, async (table) => {
      const [{ data }] = await readXlsxFile(await bytesOf(writeXlsx(table)), { trim: false });
      expect(data).toEqual([table.columns, ...table.rows.map(Object.values)]);
    }),
  ));

test("rows that do not fit a sheet go on the next, under the same header", async () => {
  const columns = Array.from({ length: 28 }, (_, index) => `c${index}`);
  const rows = [1, 2, 3].map((value) => ({ c27: value }));
  const sheets = await readXlsxFile(await bytesOf(writeXlsx({ name: "gold", columns, rows }, 2)));
  expect(sheets.map(({ sheet, data }) => [sheet, ...data.map((row) => row[27])])).toEqual([
    ["gold", "c27", 1, 2],
    ["gold 2", "c27", 3],
  ]);
});

test.each([0, 1, 4001])("JSON of %i rows is one value", (length) => {
  const rows = Array.from({ length }, (_, index) => ({ index }));
  expect(JSON.parse([...writeJson({ rows })].join(""))).toEqual(rows);
});

test("a zip whose content fails midway fails too, and does not end as if whole", async () => {
  function* content() {
    yield "a";
    throw new Error("lost");
  }
  await expect(bytesOf(writeZip([{ path: "a", content: content() }]))).rejects.toThrow("lost");
});
