import Link from "next/link";
import type { ReactNode } from "react";
import { Table } from "@/components/ui/table";
import { type ImportSummary, summaryRows } from "@/lib/importing/summary";
import { formatCount } from "@/lib/wording";

/** What an import adds, changes and leaves out, or what it would. */
export function ImportOutcome({ summary }: { summary: ImportSummary }): ReactNode {
  const { dataset, importId, isDryRun, changes, notes } = summary;
  const rows = summaryRows(summary);
  return (
    <div className="grid gap-x-10 gap-y-5 md:grid-cols-2">
      <div className="min-w-0">
        {rows.length === 0 ? (
          <p className="text-sm text-muted">There is nothing to add.</p>
        ) : (
          <Table label={isDryRun ? "What will be added" : "What was imported"}>
            <thead>
              <tr>
                <th>Kind</th>
                <th className="number">{isDryRun ? "To add" : "Added"}</th>
                <th className="number">Already there</th>
              </tr>
            </thead>
            <tbody>
              {rows.map(({ label, added, unchanged }) => (
                <tr key={label}>
                  <th scope="row">{label}</th>
                  <td className="number">{formatCount(added)}</td>
                  <td className="number">{formatCount(unchanged)}</td>
                </tr>
              ))}
            </tbody>
          </Table>
        )}
      </div>
      <div className="flex min-w-0 flex-col gap-4 md:pt-2">
        <Points title="Changes" points={changes} />
        <Points title="Left out or assumed" points={notes} />
        {importId && (
          <Link
            href={`/datasets/${dataset.id}/imports/${importId}`}
            prefetch={false}
            className="self-start text-sm link"
          >
            Undo this import…
          </Link>
        )}
      </div>
    </div>
  );
}

export function Points({ title, points }: { title: string; points: string[] }): ReactNode {
  return (
    <div>
      <h3 className="mb-1 text-xs font-medium text-muted">{title}</h3>
      {points.length === 0 ? (
        <p className="text-sm">Nothing.</p>
      ) : (
        <ul aria-label={title} className="flex list-disc flex-col gap-1 pl-4 text-sm marker:text-edge">
          {points.map((point, index) => (
            <li key={index}>{point}</li>
          ))}
        </ul>
      )}
    </div>
  );
}
