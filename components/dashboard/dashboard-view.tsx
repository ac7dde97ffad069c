import clsx from "clsx";
import Link from "next/link";
import type { ReactNode } from "react";
import { buttonStyle } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import type { Dashboard } from "@/lib/dashboard/build-dashboard";
import { PANEL_TITLES, type PanelName, queryOf, type View } from "@/lib/dashboard/view";
import { describeScoring } from "@/lib/evaluation/describe-scoring";
import type { GoldInfo } from "@/lib/evaluation/find-gold";
import { describeRule } from "@/lib/evaluation/gold-rule";
import type { Control } from "@/lib/reports/report";
import { formatTime, plural } from "@/lib/wording";
import { Controls, SectionCard } from "./section-card";

const LACKS = {
  ratings: {
    title: "No ratings yet",
    text: "Methods are measured against ratings. They appear here as soon as an annotator finishes a questionnaire.",
    next: { tab: "studies", text: "Go to studies" },
  },
  predictions: {
    title: "No predictions yet",
    text: "No method has scores for what was rated. Run one to see how well it tracks the ratings.",
    next: { tab: "runs", text: "Run a method" },
  },
  humanGold: {
    title: "Methods are not measured against this gold",
    text: "It holds predictions, so it would flatter them. Choose a gold made from people's ratings alone.",
    next: null,
  },
  matches: { title: "No compound passes these filters", text: "Set some of them back to All.", next: null },
};

interface Props {
  dashboard: Dashboard;
  view: View;
  gold: GoldInfo | null;
  /** These two are for members. Without them nothing leads away from the dashboard. */
  goldChoice?: Control;
  datasetPath?: string;
}

export function DashboardView({ dashboard, view, gold, goldChoice, datasetPath }: Props): ReactNode {
  const panels = (Object.keys(PANEL_TITLES) as PanelName[]).filter(
    (panel) => datasetPath || panel !== "golds",
  );
  const lack = dashboard.lacks && LACKS[dashboard.lacks];
  const isAboutGold = view.panel !== "images";
  return (
    <>
      <nav aria-label="Dashboard" className="flex flex-wrap gap-1">
        {panels.map((panel) => (
          <Link
            key={panel}
            href={queryOf({ ...view, panel }, goldChoice && gold?.id)}
            prefetch={false}
            scroll={false}
            aria-current={panel === view.panel ? "page" : undefined}
            className={clsx(
              "rounded-lg px-3 py-1.5 text-sm font-medium",
              panel === view.panel ? "bg-accent text-on-accent" : "text-muted hover:bg-sunken hover:text-ink",
            )}
          >
            {PANEL_TITLES[panel]}
          </Link>
        ))}
      </nav>
      {isAboutGold && (
        <div className="-mt-2 grid grid-cols-2 gap-3 empty:hidden max-sm:*:first:col-span-2 sm:flex sm:flex-wrap sm:*:max-w-60">
          <Controls controls={[...(goldChoice ? [goldChoice] : []), ...dashboard.filters]} />
        </div>
      )}
      {isAboutGold && gold?.simulated && (
        <Notice tone="caution">
          These ratings come from simulated annotators. The figures show how the lab works, and say nothing
          about people.
        </Notice>
      )}
      {isAboutGold && gold && gold.scoring !== "mean" && (
        <Notice tone={gold.scoring === "assisted" ? "caution" : "neutral"}>
          This gold is {gold.scoring === "assisted" ? "model-assisted" : "not the plain mean"}.{" "}
          {describeScoring(gold)}
        </Notice>
      )}
      {isAboutGold &&
        gold?.rule &&
        (gold.scoring === "mean" || gold.rule.leftOut.length > 0 || gold.rule.leastRho !== null) && (
          <Notice tone="neutral">This gold is made by a rule. {describeRule(gold.rule)}</Notice>
        )}
      {isAboutGold && gold?.kind === "frozen" && (
        <Notice tone="neutral">
          These ratings were frozen on {formatTime(gold.createdAt)}.
          {!!gold.withdrawalCount &&
            ` Those of ${plural(gold.withdrawalCount, "participant")} have since been deleted by withdrawal or erasure.`}
        </Notice>
      )}
      {lack && (
        <EmptyState
          title={lack.title}
          actions={
            datasetPath &&
            lack.next && (
              <Link href={`${datasetPath}/${lack.next.tab}`} className={buttonStyle({ tone: "primary" })}>
                {lack.next.text}
              </Link>
            )
          }
        >
          {lack.text}
        </EmptyState>
      )}
      {dashboard.sections.map((section) => (
        <SectionCard
          key={section.title}
          section={section}
          compoundsPath={datasetPath && `${datasetPath}/compounds`}
        />
      ))}
    </>
  );
}
