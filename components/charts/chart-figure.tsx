"use client";

import { type ReactNode, useCallback, useState } from "react";
import { ReportTable } from "@/components/dashboard/report-table";
import { Toolbar, ToolbarButton } from "@/components/ui/toolbar";
import { tableOfChart } from "@/lib/reports/chart-table";
import type { Chart } from "@/lib/reports/report";
import { PlotFigure, type PlotSpec } from "./plot-figure";
import { plotBars } from "./plots/bars";
import { plotCurves } from "./plots/curves";
import { plotDots } from "./plots/dots";
import { plotIntervals } from "./plots/intervals";
import { plotMatrix } from "./plots/matrix";
import { plotPoints } from "./plots/points";
import { PRINT_WIDTH, saveChart } from "./save-chart";

function specOf(chart: Chart, width: number, compoundsPath?: string): PlotSpec {
  switch (chart.kind) {
    case "intervals":
      return plotIntervals(chart, width);
    case "dots":
      return plotDots(chart, width);
    case "points":
      return plotPoints(chart, width, compoundsPath);
    case "curves":
      return plotCurves(chart, width);
    case "bars":
      return plotBars(chart, width);
    case "matrix":
      return plotMatrix(chart, width);
  }
}

/** A chart with its table and its downloads. Its compounds link to their pages below `compoundsPath`, if given. */
export function ChartFigure({ chart, compoundsPath }: { chart: Chart; compoundsPath?: string }): ReactNode {
  const [showsTable, setShowsTable] = useState(false);
  const options = useCallback((width: number) => specOf(chart, width, compoundsPath), [chart, compoundsPath]);
  const { title, subtitle } = chart;
  return (
    <figure aria-label={title} className="flex min-w-0 flex-col gap-2">
      <Toolbar as="figcaption" title={title} subtitle={subtitle}>
        <ToolbarButton aria-pressed={showsTable} onClick={() => setShowsTable(!showsTable)}>
          Table
        </ToolbarButton>
        {(["svg", "png"] as const).map((format) => (
          <ToolbarButton
            key={format}
            aria-label={`Download ${format.toUpperCase()}`}
            onClick={() =>
              void saveChart(specOf(chart, PRINT_WIDTH), subtitle ? `${title} · ${subtitle}` : title, format)
            }
          >
            {format.toUpperCase()}
          </ToolbarButton>
        ))}
      </Toolbar>
      <PlotFigure options={options} label={title} />
      {showsTable && <ReportTable table={tableOfChart(chart)} compoundsPath={compoundsPath} />}
    </figure>
  );
}
