"use client";

import clsx from "clsx";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { Field, Textarea } from "@/components/ui/fields";
import { Table } from "@/components/ui/table";
import { Toolbar, ToolbarButton } from "@/components/ui/toolbar";
import { detailsOf, footnotesOf, formatCell, isFigures } from "@/lib/reports/format-cell";
import type { Cell, Column, DataTable } from "@/lib/reports/report";
import { TABLE_FORMATS } from "@/lib/reports/write-table";

const MOST_ROWS_IN_VIEW = 25;

export function ReportTable({
  table,
  compoundsPath,
}: {
  table: DataTable;
  compoundsPath?: string;
}): ReactNode {
  const { title, columns, rows } = table;
  const footnotes = footnotesOf(table);
  const [copy, setCopy] = useState<{ format: string; text: string; isCopied: boolean } | null>(null);
  const [showsAll, setShowsAll] = useState(false);

  async function copyAs(format: string, text: string): Promise<void> {
    // Browsers have no clipboard on plain HTTP, where the text is shown instead.
    const isCopied = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    setCopy({ format, text, isCopied });
  }
  const classOf = (column: Column, index: number): string =>
    clsx(isFigures(column) ? "number" : index > 0 && "pl-6 whitespace-nowrap");

  return (
    <div role="group" aria-label={`${title} table`} className="flex min-w-0 flex-col gap-1">
      <Toolbar title={title}>
        <span role="status" className="mr-1">
          {copy?.isCopied ? `Copied as ${copy.format}` : "Copy"}
        </span>
        {Object.values(TABLE_FORMATS).map((format) => (
          <ToolbarButton
            key={format.title}
            aria-label={`Copy as ${format.title}`}
            onClick={() => void copyAs(format.title, format.write(table))}
          >
            {format.title}
          </ToolbarButton>
        ))}
      </Toolbar>
      {copy && !copy.isCopied && (
        <Field label={`${copy.format} to copy`}>
          <Textarea
            readOnly
            autoFocus
            value={copy.text}
            onFocus={({ target }) => target.select()}
            className="max-h-48 font-mono"
          />
        </Field>
      )}
      <Table label={title}>
        <thead>
          <tr>
            {columns.map((column, index) => (
              <th key={index} className={classOf(column, index)}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {(showsAll ? rows : rows.slice(0, MOST_ROWS_IN_VIEW)).map(
            ({ cells: [first, ...rest], compoundId, footnote }, row) => (
              <tr key={row}>
                <th scope="row" className="min-w-28">
                  {compoundsPath && compoundId !== undefined ? (
                    <Link href={`${compoundsPath}/${compoundId}`} prefetch={false} className="link">
                      {formatCell(first!, columns[0]!)}
                    </Link>
                  ) : (
                    formatCell(first!, columns[0]!)
                  )}
                  {footnote && (
                    <sup className="ml-0.5 font-normal text-muted">{footnotes.indexOf(footnote) + 1}</sup>
                  )}
                </th>
                {rest.map((cell, index) => (
                  <td key={index} className={classOf(columns[index + 1]!, index + 1)}>
                    <CellText cell={cell} column={columns[index + 1]!} />
                  </td>
                ))}
              </tr>
            ),
          )}
        </tbody>
      </Table>
      {rows.length === 0 && <p className="text-sm text-muted">None.</p>}
      {rows.length > MOST_ROWS_IN_VIEW && (
        <div className="-ml-1.5 text-sm">
          <ToolbarButton onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? "Show fewer" : `Show all ${rows.length}`}
          </ToolbarButton>
        </div>
      )}
      {footnotes.length > 0 && (
        <ol className="list-inside list-decimal text-xs text-muted">
          {footnotes.map((footnote) => (
            <li key={footnote}>{footnote}</li>
          ))}
        </ol>
      )}
    </div>
  );
}

function CellText({ cell, column }: { cell: Cell; column: Column }): ReactNode {
  if (typeof cell !== "object" || cell === null || !("value" in cell)) {
    const isQuiet = isFigures(column) && typeof cell !== "number";
    return <span className={clsx(isQuiet && "text-muted")}>{formatCell(cell, column)}</span>;
  }
  return (
    <>
      <span className="font-medium">{formatCell(cell.value, column)}</span>
      <span className="block text-xs text-muted">{detailsOf(cell, column)}</span>
    </>
  );
}
