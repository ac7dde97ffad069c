import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox, Select } from "@/components/ui/fields";
import { Table } from "@/components/ui/table";
import type { KindChoice } from "@/lib/formats/kinds/registry";
import { formatQuestionMapping, parseQuestionMapping } from "@/lib/formats/survey-tools/question-mapping";
import { IGNORE, type TablePreview } from "@/lib/formats/table-preview";
import { cutShort, plural } from "@/lib/wording";
import { QuestionMapping } from "./question-mapping";

const COLUMNS_PER_PAGE = 100;
/** A longer header is a question, and is repeated in full below its controls. */
const MAX_UNTRUNCATED_LENGTH = 30;
const MAX_DESCRIPTION_LENGTH = 300;

interface Props {
  table: TablePreview;
  kind: KindChoice | undefined;
  /** The user's mapping so far, keyed by `#1`, `#2` and so on. */
  map: Record<string, string> | undefined;
  onChange: (map: Record<string, string>) => void;
}

/** A table's first rows, with a control for what each column holds. */
export function ColumnMapping({ table, kind, map, onChange }: Props): ReactNode {
  const [showsMetadata, setShowsMetadata] = useState(false);
  const [page, setPage] = useState(0);
  const columns = table.columns.map((column, index) => {
    const mapping = map?.[`#${index + 1}`] ?? column.field ?? IGNORE;
    const question = parseQuestionMapping(mapping);
    const name = column.name || `Column ${index + 1}`;
    return {
      ...column,
      index,
      name,
      mapping,
      field: question ? "question" : mapping,
      question: question ?? column.question,
    };
  });
  // A column that the user has just marked as metadata stays in view.
  const [metadataIndexes] = useState(
    () => new Set(columns.flatMap(({ field, index }) => (field === "metadata" ? index : []))),
  );
  const listed = columns.filter(
    ({ field, index }) => showsMetadata || field !== "metadata" || !metadataIndexes.has(index),
  );
  const start = Math.min(page, Math.ceil(listed.length / COLUMNS_PER_PAGE) - 1) * COLUMNS_PER_PAGE;
  const visible = listed.slice(start, start + COLUMNS_PER_PAGE);

  /** Pins every column, so that changing one never moves another unasked. */
  function mapColumn(changedIndex: number, field: string): void {
    const isSingle = kind?.fields.some(({ name, repeats }) => name === field && !repeats);
    const entries = columns.map(({ index, mapping }) => [
      `#${index + 1}`,
      index === changedIndex ? field : isSingle && mapping === field ? IGNORE : mapping,
    ]);
    onChange(Object.fromEntries(entries) as Record<string, string>);
  }

  return (
    <>
      <Table label={`The first rows of ${table.names[0]}`}>
        <thead>
          <tr>
            {visible.map(({ index, name, description, field, question }) => (
              <th key={index} className="min-w-44 align-top">
                <label className="flex flex-col gap-1">
                  <span title={name} className="max-w-56 truncate">
                    {name}
                  </span>
                  <Select
                    disabled={!kind}
                    value={field}
                    onChange={({ target }) => mapColumn(index, target.value)}
                    className="max-w-56"
                  >
                    <option value={IGNORE}>Leave out</option>
                    {kind?.fields.map(({ name, label }) => (
                      <option key={name} value={name}>
                        {label}
                      </option>
                    ))}
                  </Select>
                </label>
                {field === "question" && (
                  <QuestionMapping
                    columnName={name}
                    question={question}
                    onChange={(next) => mapColumn(index, formatQuestionMapping(next))}
                  />
                )}
                {(description || name.length > MAX_UNTRUNCATED_LENGTH) && (
                  <p className="mt-1 max-w-56 text-xs font-normal break-words whitespace-normal text-muted">
                    {cutShort(description ?? name, MAX_DESCRIPTION_LENGTH)}
                  </p>
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {table.rows.map((cells, row) => (
            <tr key={row}>
              {visible.map(({ index, field }) => (
                <td
                  key={index}
                  className={clsx(
                    "max-w-56 truncate",
                    [IGNORE, "metadata", "check"].includes(field) && "text-muted italic",
                  )}
                >
                  {cells[index]}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
      {listed.length > visible.length && (
        <div className="flex flex-wrap items-center gap-2 text-sm text-muted">
          <Button size="small" disabled={start === 0} onClick={() => setPage(start / COLUMNS_PER_PAGE - 1)}>
            Previous columns
          </Button>
          <Button
            size="small"
            disabled={start + visible.length === listed.length}
            onClick={() => setPage(start / COLUMNS_PER_PAGE + 1)}
          >
            Next columns
          </Button>
          Columns {start + 1} to {start + visible.length} of {listed.length}
        </div>
      )}
      {metadataIndexes.size > 0 && (
        <Checkbox
          label={`Show ${plural(metadataIndexes.size, "column")} of metadata`}
          checked={showsMetadata}
          onChange={({ target }) => setShowsMetadata(target.checked)}
        />
      )}
    </>
  );
}
