import Link from "next/link";
import type { ReactNode } from "react";
import { buttonStyle } from "@/components/ui/button";
import { Table } from "@/components/ui/table";
import { describeActor, describeAdditions, describeSource } from "@/lib/importing/history/describe-import";
import { canUndoImport, type ImportRecord } from "@/lib/importing/history/import-record";
import { formatTime } from "@/lib/wording";

interface Props {
  datasetId: string;
  records: ImportRecord[];
  isAdmin: boolean;
}

export function ImportList({ datasetId, records, isAdmin }: Props): ReactNode {
  return (
    <Table label="Import history">
      <thead>
        <tr>
          <th>Source</th>
          <th>Added</th>
          <th>By</th>
          <th>Time</th>
          <th>
            <span className="sr-only">Actions</span>
          </th>
        </tr>
      </thead>
      <tbody>
        {records.map((record) => (
          <tr key={record.id}>
            <th scope="row">{describeSource(record)}</th>
            <td>{describeAdditions(record)}</td>
            <td>{describeActor(record)}</td>
            <td className="whitespace-nowrap">{formatTime(new Date(record.createdAt))}</td>
            <td className="text-right whitespace-nowrap">
              <Link
                href={`/datasets/${datasetId}/imports/${record.id}`}
                prefetch={false}
                className={buttonStyle({ size: "small" })}
              >
                {canUndoImport(record.kind, isAdmin) ? "Review and undo" : "Details"}
              </Link>
            </td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
