import { groupBy } from "@/lib/group-by";
import { NONE, pickOfNone } from "@/lib/semantics/picks";
import { quoted } from "@/lib/wording";
import { type JudgementRecord, refuse } from "../bundle";
import type { LocatedRow } from "./read-table";

type Named = Pick<LocatedRow<"sweeps">, "study" | "compound" | "from">;

const keyOf = ({ study, compound, from }: Named): string => JSON.stringify([study, compound, from]);

/** Gives the function that turns a counted row of `picks` into a judgement on its sweep. */
export function pickReader(
  steps: LocatedRow<"sweeps">[],
  images: LocatedRow<"images">[],
): (row: LocatedRow<"picks">) => JudgementRecord {
  const pictures = new Map(images.map((row) => [JSON.stringify([row.term, row.origin, row.image]), row]));
  const sweeps = new Map<string, string[]>();
  for (const [key, rows] of groupBy(steps, keyOf)) {
    rows.sort((a, b) => a.number - b.number);
    const strengths = rows.map(({ at, compound, from, image, number }, index) => {
      if (number !== index + 1) refuse(at, "a sweep's pictures must be numbered from 1, each number once.");
      const picture = pictures.get(JSON.stringify([compound, from, image]));
      return (
        picture?.strength ??
        refuse(at, `${quoted(compound)} has no picture ${quoted(image)} from its ${from}.`)
      );
    });
    if (
      strengths[0] === strengths.at(-1) ||
      strengths.some((strength, index) => strength < (strengths[index - 1] ?? strength))
    )
      refuse(rows[0]!.at, "a sweep's strengths must rise.");
    sweeps.set(
      key,
      rows.map(({ image }) => image),
    );
  }

  return (row) => {
    const { at, compound: term, rater, pick, shown } = row;
    const sweep = sweeps.get(keyOf(row)) ?? refuse(at, "the release does not list this sweep's pictures.");
    if (pick === null || Number(pick) > sweep.length)
      refuse(at, `a counted pick must be from 1 to ${sweep.length}, or ${NONE}.`);
    const value = pick === NONE ? pickOfNone(sweep) : Number(pick);
    return {
      at,
      subject: { term, image: sweep[0]!, sweep },
      aspect: "pick",
      rater,
      value,
      shown: shown === null ? undefined : { term: shown },
    };
  };
}
