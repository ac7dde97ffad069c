import { type ReactNode, useMemo, useState } from "react";
import { Field, Input } from "@/components/ui/fields";
import { Table } from "@/components/ui/table";
import { ToolbarButton } from "@/components/ui/toolbar";
import { groupBy } from "@/lib/group-by";
import { type Candidate, compoundOf } from "@/lib/semantics/candidates";
import { createSearchFilter } from "@/lib/semantics/search";
import { formatCount, formatDecimal, plural } from "@/lib/wording";

const OTHER_HEADS_AT_ONCE = 20;

interface Props {
  candidates: Candidate[];
  proposal: string[];
  chosen: ReadonlySet<string>;
  onToggle: (compound: string) => void;
}

/** A row a head. What was proposed stays in view when it is unticked, so that nothing moves under the pointer. */
export function FamilyTable({ candidates, proposal, chosen, onToggle }: Props): ReactNode {
  const proposed = useMemo(() => new Set(proposal), [proposal]);
  const families = useMemo(() => {
    const rank = (family: Candidate[]): number =>
      family.some((candidate) => proposed.has(compoundOf(candidate))) ? 0 : 1;
    return [...groupBy(candidates, ({ head }) => head).values()].sort((a, b) => rank(a) - rank(b));
  }, [candidates, proposed]);
  const [search, setSearch] = useState("");
  const [othersShown, setOthersShown] = useState(0);
  const [opened, setOpened] = useState<string[]>([]);
  const wanted = search.trim().toLowerCase();
  const matchesSearch = createSearchFilter(search);
  const isInView = (candidate: Candidate): boolean =>
    wanted === ""
      ? proposed.has(compoundOf(candidate)) || chosen.has(compoundOf(candidate))
      : matchesSearch(compoundOf(candidate));

  const matching = families.filter((family) => family.some(isInView));
  const others =
    wanted === ""
      ? families.filter((family) => !opened.includes(family[0]!.head) && !family.some(isInView))
      : matching;
  const hidden = new Set(others.slice(othersShown + (wanted === "" ? 0 : OTHER_HEADS_AT_ONCE)));
  const shown = (wanted === "" ? families : matching).filter((family) => !hidden.has(family));

  return (
    <>
      <Field label="Find among all candidates" className="max-w-xs">
        <Input type="search" value={search} onChange={({ target }) => setSearch(target.value)} />
      </Field>
      <Table label="Compounds by head">
        <thead>
          <tr>
            <th>Head</th>
            <th>Modifiers, with category and frequency</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((family) => {
            const { head, headConcreteness } = family[0]!;
            const listed = opened.includes(head) ? family : family.filter(isInView);
            return (
              <tr key={head}>
                <th scope="row" className="whitespace-nowrap">
                  {head}{" "}
                  <span className="text-xs font-normal text-muted">{formatDecimal(headConcreteness)}</span>
                </th>
                <td>
                  <div className="flex flex-wrap items-center gap-1.5">
                    {listed.map((candidate) => (
                      <Choice
                        key={candidate.modifier}
                        candidate={candidate}
                        isChosen={chosen.has(compoundOf(candidate))}
                        onToggle={onToggle}
                      />
                    ))}
                    {listed.length < family.length && (
                      <ToolbarButton
                        aria-label={`${family.length - listed.length} more for ${head}`}
                        onClick={() => setOpened([...opened, head])}
                      >
                        {family.length - listed.length} more
                      </ToolbarButton>
                    )}
                  </div>
                </td>
              </tr>
            );
          })}
        </tbody>
      </Table>
      {hidden.size > 0 && (
        <p className="text-sm text-muted">
          {plural(hidden.size, "other head")}.{" "}
          <ToolbarButton onClick={() => setOthersShown(othersShown + OTHER_HEADS_AT_ONCE)}>
            Show more heads
          </ToolbarButton>
        </p>
      )}
    </>
  );
}

function Choice({
  candidate,
  isChosen,
  onToggle,
}: { candidate: Candidate; isChosen: boolean } & Pick<Props, "onToggle">): ReactNode {
  const { modifier, category, frequency, modifierConcreteness } = candidate;
  return (
    <label
      title={`Concreteness of ${modifier}: ${formatDecimal(modifierConcreteness)}`}
      className="flex min-h-7 cursor-pointer items-center gap-1.5 rounded-md border border-line px-2 has-checked:bg-accent-wash"
    >
      <input
        type="checkbox"
        aria-label={compoundOf(candidate)}
        checked={isChosen}
        onChange={() => onToggle(compoundOf(candidate))}
      />
      {modifier}
      <span className="text-xs text-muted tabular-nums">
        {category} {formatCount(frequency)}
      </span>
    </label>
  );
}
