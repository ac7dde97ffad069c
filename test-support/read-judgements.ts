import { readContents, type ReadOptions } from "./read-files";

/** Reads `content` as one file. Each judgement is listed as `compound, aspect, rater, value`, in sorted order. */
export async function readJudgementLines(
  content: string | Uint8Array,
  options?: ReadOptions,
): Promise<{ lines: string[]; notes: string[]; compounds: string[] }> {
  const { ratingSets, notes, compounds } = await readContents({ "export.csv": content }, options);
  const lines = ratingSets
    .flatMap(({ judgements }) => [...judgements])
    .map(({ subject, aspect, rater, value }) =>
      ["compound" in subject ? subject.compound : subject.term, aspect, rater, value].join(", "),
    );
  return { lines: lines.sort(), notes, compounds: compounds.map(({ compound }) => compound) };
}
