import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox, Field, Input, Select } from "@/components/ui/fields";
import { Card } from "@/components/ui/layout";
import type { ReadingInput } from "@/lib/formats/import-options";
import type { TablePreview } from "@/lib/formats/table-preview";

export type RowChoices = Pick<ReadingInput, "where" | "skipInvalid" | "allowDropped">;

interface Condition {
  id: number;
  column: string;
  value: string;
}

interface Props {
  tables: TablePreview[];
  choices: RowChoices;
  onChoose: (choices: RowChoices) => void;
}

/** The options that decide which rows of all tables are imported. */
export function RowOptions({ tables, choices, onChoose }: Props): ReactNode {
  const [conditions, setConditions] = useState<Condition[]>([]);
  const columnNames = new Set(
    tables.flatMap(({ columns }) => columns.map(({ name }, index) => name || `#${index + 1}`)),
  );

  /** A condition applies once it has a value, so that choosing its column does not preview an empty result. */
  function applyConditions(next: Condition[]): void {
    setConditions(next);
    const where = next.flatMap(({ column, value }) => (value.trim() === "" ? [] : `${column}=${value}`));
    if (where.join("\n") !== (choices.where ?? []).join("\n")) onChoose({ ...choices, where });
  }

  const replaceCondition = (changed: Condition): Condition[] =>
    conditions.map((condition) => (condition.id === changed.id ? changed : condition));

  function addCondition(): void {
    const [column = ""] = columnNames;
    setConditions([...conditions, { id: (conditions.at(-1)?.id ?? 0) + 1, column, value: "" }]);
  }

  return (
    <Card title="Rows">
      {conditions.map((condition, index) => (
        <div
          key={condition.id}
          role="group"
          aria-label={`Filter ${index + 1}`}
          className="grid items-end gap-4 sm:grid-cols-[1fr_1fr_auto] lg:max-w-3xl"
        >
          <Field label="Keep only rows where">
            <Select
              value={condition.column}
              onChange={({ target }) =>
                applyConditions(replaceCondition({ ...condition, column: target.value }))
              }
            >
              {[...new Set([...columnNames, condition.column])].map((name) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          </Field>
          <Field label="has the value">
            <Input
              value={condition.value}
              onChange={({ target }) =>
                setConditions(replaceCondition({ ...condition, value: target.value }))
              }
              onBlur={() => applyConditions(conditions)}
              onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
            />
          </Field>
          <Button onClick={() => applyConditions(conditions.filter(({ id }) => id !== condition.id))}>
            Remove
          </Button>
        </div>
      ))}
      <div className="flex flex-wrap items-center gap-3">
        <Button onClick={addCondition}>Add a filter</Button>
        {conditions.length > 1 && (
          <p className="text-xs text-muted">
            A row must match in every column. Values for the same column are alternatives.
          </p>
        )}
      </div>
      <div className="grid gap-x-4 sm:grid-cols-2">
        <Checkbox
          label="Skip invalid rows"
          hint="Imports the other rows, and lists those left out."
          checked={choices.skipInvalid ?? false}
          onChange={({ target }) => onChoose({ ...choices, skipInvalid: target.checked })}
        />
        <Checkbox
          label="Allow dropped ratings"
          hint="Imports even if most ratings are in rejected, unfinished or invalid rows."
          checked={choices.allowDropped ?? false}
          onChange={({ target }) => onChoose({ ...choices, allowDropped: target.checked })}
        />
      </div>
    </Card>
  );
}
