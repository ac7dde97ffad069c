import { LabError } from "@/lib/errors";
import { browseCompounds, type CompoundPage } from "./browse-compounds";
import { loadTerms, type TermProfile } from "./load-terms";

const MEMBERS_A_PAGE = 25;

export interface Family extends CompoundPage {
  head: TermProfile;
  /** The terms of this page's compounds, by id. */
  terms: Map<number, TermProfile>;
}

/** The compounds that share a head. */
export async function describeFamily(datasetId: string, headId: number, page?: string): Promise<Family> {
  const members = await browseCompounds(datasetId, { headId, page, pageSize: MEMBERS_A_PAGE });
  if (members.total === 0) throw new LabError("not-found", "No compound of this dataset has such a head.");
  const terms = await loadTerms(datasetId, [headId, ...members.compounds.map(({ termId }) => termId)]);
  return { ...members, head: terms.get(headId)!, terms };
}
