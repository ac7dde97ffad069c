import clsx from "clsx";
import type { ReactNode } from "react";
import { ChartFigure } from "@/components/charts/chart-figure";
import { Card } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { QuerySearch, QuerySelect } from "@/components/ui/query-controls";
import type { Control, DataTable, Section } from "@/lib/reports/report";
import { ReportTable } from "./report-table";

export function Controls({ controls }: { controls: Control[] }): ReactNode {
  return controls.map(({ options, ...control }) =>
    options ? (
      <QuerySelect key={control.name} {...control} options={options} />
    ) : (
      <QuerySearch key={control.name} {...control} />
    ),
  );
}

const fitsHalf = ({ columns }: DataTable): boolean =>
  columns.length + columns.filter(({ format }) => format === "estimate").length <= 5;

export function SectionCard({
  section,
  compoundsPath,
}: {
  section: Section;
  compoundsPath?: string;
}): ReactNode {
  const { title, explanation, controls = [], cautions = [], charts = [], tables = [] } = section;
  const isAlone = charts.length !== 1 && tables.filter(fitsHalf).length === 1;
  return (
    <Card
      title={title}
      description={explanation}
      actions={
        <div className="flex max-w-full flex-wrap gap-3 empty:hidden">
          <Controls controls={controls} />
        </div>
      }
    >
      {cautions.map((caution) => (
        <Notice key={caution} tone="caution">
          {caution}
        </Notice>
      ))}
      <div className="grid gap-x-10 gap-y-6 empty:hidden md:grid-cols-2">
        {charts.map((chart) => (
          <ChartFigure key={chart.title} chart={chart} compoundsPath={compoundsPath} />
        ))}
        {tables.map((table, index) => (
          <div
            key={index}
            className={clsx(
              "min-w-0",
              !fitsHalf(table) || isAlone
                ? "md:col-span-2"
                : index === 0 && charts.length > 1 && "md:col-start-1",
            )}
          >
            <ReportTable table={table} compoundsPath={compoundsPath} />
          </div>
        ))}
      </div>
    </Card>
  );
}
