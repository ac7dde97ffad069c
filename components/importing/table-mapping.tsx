import type { ReactNode } from "react";
import { OriginFields } from "@/components/runs/origin-fields";
import { Checkbox, Field, Input, Select } from "@/components/ui/fields";
import { Card } from "@/components/ui/layout";
import type { ReadingInput } from "@/lib/formats/import-options";
import type { KindChoice } from "@/lib/formats/kinds/registry";
import type { TablePreview } from "@/lib/formats/table-preview";
import { COMPOUND_ASPECTS } from "@/lib/semantics/vocabulary";
import { ColumnMapping } from "./column-mapping";

export type TableChoice = NonNullable<ReadingInput["tables"]>[number];

const SKIP = "skip";

interface Props {
  table: TablePreview;
  kinds: KindChoice[];
  /** What the user has said of it so far. */
  choice: TableChoice | undefined;
  onChoose: (choice: TableChoice) => void;
}

/** How one table was understood, with the means to correct that. */
export function TableMapping({ table, kinds, choice, onChoose }: Props): ReactNode {
  const { names, columns, tool } = table;
  const kind = choice?.skip ? undefined : kinds.find(({ name }) => name === (choice?.as ?? table.kind));
  const change = (more: Partial<TableChoice>): void =>
    onChoose({ ...choice, names, as: kind?.name, ...more });

  const setting = (name: "name" | "scale", placeholder: string): ReactNode => (
    <Input
      defaultValue={choice?.[name]}
      placeholder={placeholder}
      onBlur={({ target: { value } }) =>
        value !== (choice?.[name] ?? "") && change({ [name]: value || undefined })
      }
      onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
    />
  );

  return (
    <Card
      title={names.length > 1 ? `${names[0]} and ${names.length - 1} more like it` : names[0]!}
      description={tool && `Recognised as an export from ${tool}.`}
    >
      <div key={kind?.name} className="grid items-end gap-4 sm:grid-cols-2 lg:grid-cols-4">
        <Field label="Holds">
          <Select
            value={choice?.skip ? SKIP : (kind?.name ?? "")}
            onChange={({ target: { value } }) =>
              onChoose({
                names,
                hasHeader: choice?.hasHeader,
                ...(value === SKIP ? { skip: true } : { as: value }),
              })
            }
          >
            {!kind && !choice?.skip && <option value="">Not recognised</option>}
            {kinds.map(({ name, label }) => (
              <option key={name} value={name}>
                {label}
              </option>
            ))}
            <option value={SKIP}>Leave this table out</option>
          </Select>
        </Field>
        {kind?.settings.includes("name") && (
          <Field label="Name of the study, gold or run">{setting("name", "Optional")}</Field>
        )}
        {kind?.name === "predictions" && <OriginFields origin={choice} onChange={change} />}
        {kind?.usualScale && (
          <Field label="Scale">{setting("scale", `${kind.usualScale.min}-${kind.usualScale.max}`)}</Field>
        )}
        {kind?.usualScale && (
          <Checkbox
            label="Reverse the scale"
            checked={choice?.reverseScale ?? false}
            onChange={({ target }) => change({ reverseScale: target.checked })}
          />
        )}
        {kind?.settings.includes("aspect") &&
          !columns.some(({ field }) =>
            /^(aspect|constituent)$|^(modifier|head|phrase|word\d)-/.test(field ?? ""),
          ) && (
            <Field label="Scores are about the">
              <Select
                value={choice?.aspect ?? "phrase"}
                onChange={({ target }) => change({ aspect: target.value as TableChoice["aspect"] })}
              >
                {COMPOUND_ASPECTS.map((aspect) => (
                  <option key={aspect}>{aspect}</option>
                ))}
              </Select>
            </Field>
          )}
      </div>
      {!choice?.skip && (
        <>
          <ColumnMapping
            table={table}
            kind={kind}
            map={choice?.map}
            onChange={(map) => change({ map, hasHeader: choice?.hasHeader ?? table.hasHeader })}
          />
          <Checkbox
            label="A row names the columns"
            checked={choice?.hasHeader ?? table.hasHeader}
            onChange={({ target }) => change({ hasHeader: target.checked })}
          />
        </>
      )}
    </Card>
  );
}
