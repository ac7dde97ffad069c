import Link from "next/link";
import { type ReactNode, Suspense } from "react";
import { Table } from "@/components/ui/table";
import type { BrowsedCompound } from "@/lib/datasets/browse-compounds";
import type { Dataset } from "@/lib/datasets/find-dataset";
import type { GoldScore } from "@/lib/evaluation/load-gold-scores";
import { ROLES_IN_COMPOUND, SUBSET_NAMES } from "@/lib/semantics/vocabulary";
import { capitalise, formatCount, formatStatistic } from "@/lib/wording";
import { compoundPath, familyPath } from "./paths";

interface Props {
  dataset: Dataset;
  compounds: BrowsedCompound[];
  /** The table does not wait for these, since a large gold takes longer than the page. */
  scores?: Promise<GoldScore[]>;
  goldId?: string;
}

export function CompoundTable({ dataset, compounds, scores, goldId }: Props): ReactNode {
  const { language } = dataset;
  const hasDefinitions = compounds.some(({ definition }) => definition !== null);
  return (
    <Table label="Compounds">
      <thead>
        <tr>
          <th>Compound</th>
          <th>Modifier</th>
          <th>Head</th>
          <th>Category</th>
          <th className="number">Frequency</th>
          {scores &&
            ROLES_IN_COMPOUND.map((role) => (
              <th key={role} className="number">
                {capitalise(role)} rating
              </th>
            ))}
          {hasDefinitions && <th>Definition</th>}
        </tr>
      </thead>
      <tbody>
        {compounds.map(({ id, compound, modifier, head, headId, category, frequency, definition }) => (
          <tr key={id}>
            <th scope="row" lang={language} className="whitespace-nowrap">
              <Link href={compoundPath(dataset.id, id, goldId)} prefetch={false} className="link">
                {compound}
              </Link>
            </th>
            <td lang={language}>{modifier}</td>
            <td lang={language}>
              <Link href={familyPath(dataset.id, headId, goldId)} prefetch={false} className="link">
                {head}
              </Link>
            </td>
            <td title={category ? SUBSET_NAMES[category] : undefined}>{category ?? "–"}</td>
            <td className="number">{frequency === null ? "–" : formatCount(frequency)}</td>
            {scores && (
              <Suspense fallback={<td colSpan={ROLES_IN_COMPOUND.length} />}>
                <RatingCells compoundId={id} scores={scores} />
              </Suspense>
            )}
            {hasDefinitions && (
              <td lang={language} className="w-2/5 min-w-64 text-muted">
                <span className="line-clamp-1">{definition ?? "–"}</span>
              </td>
            )}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

async function RatingCells({
  compoundId,
  scores,
}: {
  compoundId: number;
  scores: Promise<GoldScore[]>;
}): Promise<ReactNode> {
  const own = (await scores).filter((score) => score.compoundId === compoundId);
  return ROLES_IN_COMPOUND.map((role) => (
    <td key={role} className="number">
      {formatStatistic(own.find(({ aspect }) => aspect === role)?.mean ?? null)}
    </td>
  ));
}
