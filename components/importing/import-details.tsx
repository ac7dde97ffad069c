import type { ReactNode } from "react";
import { Card } from "@/components/ui/layout";
import { Table } from "@/components/ui/table";
import { describeActor, describeAdditions, describeSource } from "@/lib/importing/history/describe-import";
import type { ImportRecord } from "@/lib/importing/history/import-record";
import { formatCount, formatTime, listFirst, plural } from "@/lib/wording";
import { Points } from "./import-outcome";

const MAX_LISTED_FILES = 50;
const MAX_LISTED_TABLES = 20;
const MAX_LISTED_COLUMNS = 8;

export function ImportDetails({ record }: { record: ImportRecord }): ReactNode {
  const { files, summary, createdAt } = record;
  const decisions = describeDecisions(record);
  return (
    <Card
      title={describeSource(record)}
      description={`${describeActor(record)}, ${formatTime(new Date(createdAt))}`}
    >
      <div className="grid gap-x-10 gap-y-5 md:grid-cols-2">
        <Points title="Added" points={[describeAdditions(record), ...summary.changes]} />
        {decisions.length > 0 && <Points title="How it was read" points={decisions} />}
      </div>
      {files.length > 0 && (
        <Table label="Files">
          <thead>
            <tr>
              <th>File</th>
              <th className="number">Bytes</th>
              <th>SHA-256</th>
            </tr>
          </thead>
          <tbody>
            {files.slice(0, MAX_LISTED_FILES).map(({ path, size, sha256 }, index) => (
              <tr key={index}>
                <th scope="row">{path}</th>
                <td className="number">{formatCount(size)}</td>
                <td className="font-mono text-xs">{sha256}</td>
              </tr>
            ))}
          </tbody>
        </Table>
      )}
      {files.length > MAX_LISTED_FILES && (
        <p className="text-sm text-muted">And {plural(files.length - MAX_LISTED_FILES, "more file")}.</p>
      )}
    </Card>
  );
}

function describeDecisions({ decisions: { options, tables } }: ImportRecord): string[] {
  // The effect of the options for single tables shows in each table's line.
  const { tables: tableOptions, ...commonOptions } = options;
  return [
    ...Object.entries(commonOptions).map(([name, value]) => `Option ${name}: ${JSON.stringify(value)}`),
    ...tables.slice(0, MAX_LISTED_TABLES).map(({ names, kind, columns }) => {
      const mapping = columns.map(({ name, field }) => (name ? `${name} → ${field}` : field));
      return `${listFirst(names, 1)}: ${kind ? `${kind} (${listFirst(mapping, MAX_LISTED_COLUMNS)})` : "skipped"}`;
    }),
  ];
}
