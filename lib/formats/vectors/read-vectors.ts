import { formatCount, plural, quoted } from "@/lib/wording";
import { refuse, type VectorSet } from "../bundle";
import type { Words } from "../catalogue";
import type { Reading } from "../reading";
import { scanRows, type VectorFile } from "./scan-rows";

/** The likeliest to stand for the term comes first. */
const JOINERS = ["_", " ", "-", ""];

interface Match {
  token: string;
  vector: Float32Array;
  /** Lower is better. */
  rank: number;
}

/** Keeps the vectors of the terms of the compounds that are known so far, and passes over all others. */
export async function readVectors(file: VectorFile, label: string, reading: Reading): Promise<VectorSet> {
  const { path, layout } = file;
  const compounds = reading.catalogue.list();
  if (compounds.length === 0)
    refuse(
      path,
      "this holds word vectors, and the dataset has no compounds to look up. Import those first, or with it.",
    );
  const wanted = listSpellings(compounds, reading.catalogue.history.listRespellings());
  const matches = new Map<string, Match>();
  const rows = await scanRows(file, (word, read) => {
    const token = word.normalize("NFC");
    for (const { term, spelling, place } of wanted.get(token.toLowerCase()) ?? []) {
      // Case comes before the joiner, since "Cup_Cake" may be a name where "cupcake" is the word.
      const caseRank = token === spelling ? 0 : token === spelling.toLowerCase() ? 1 : 2;
      const rank = caseRank * 100 + place;
      // Among equals the first stays, which in these files is the commonest.
      if (rank < (matches.get(term)?.rank ?? Infinity)) matches.set(term, { token, rank, vector: read() });
    }
  });

  if (layout.statedRows !== null && layout.statedRows !== rows)
    reading.note(
      `${path} says that it has ${plural(layout.statedRows, "row")}, but has ${formatCount(rows)}.`,
    );
  for (const [term, { token, rank }] of matches)
    if (rank > 1)
      reading.tally(
        `spelling in ${path}`,
        `${quoted(token)} for ${quoted(term)}`,
        (counted, examples) => `${path} spells ${counted("term")} otherwise: ${examples}.`,
      );
  return {
    ...{ label, source: path },
    details: { format: layout.format, dimensions: layout.dimensions, vocabulary: rows },
    vectors: new Map([...matches].map(([term, { vector }]) => [term, vector])),
  };
}

/** By lower-case token: the terms that it may stand for, and its place among each one's spellings. */
function listSpellings(
  compounds: Words[],
  respellings: { former: string; current: string }[],
): Map<string, { term: string; spelling: string; place: number }[]> {
  const wanted: ReturnType<typeof listSpellings> = new Map();
  const add = (term: string, parts: string[] = [], text = term): void => {
    const words = text.split(/[ -]/);
    // A compound that the dataset writes as one word may be open in the file.
    const joined = words.length > 1 ? words : parts;
    const spellings = [text.replaceAll(" ", "_"), text, ...JOINERS.map((joiner) => joined.join(joiner))];
    spellings.forEach((spelling, index) => {
      // A spelling that was corrected ranks below every current one.
      const place = text === term ? index : index + spellings.length;
      const others = wanted.get(spelling.toLowerCase()) ?? [];
      if (spelling !== "" && !others.some((other) => other.term === term))
        wanted.set(spelling.toLowerCase(), [...others, { term, spelling, place }]);
    });
  };
  for (const { compound, modifier, head } of compounds) {
    add(compound, compound.toLowerCase() === (modifier + head).toLowerCase() ? [modifier, head] : []);
    add(modifier);
    add(head);
  }
  for (const { former, current } of respellings) add(current, [], former);
  return wanted;
}
