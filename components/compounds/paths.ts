/** The gold goes along, so that a reader who chose one keeps seeing it. */
const withGold = (path: string, goldId?: string): string => (goldId ? `${path}?gold=${goldId}` : path);

export function compoundPath(datasetId: string, compoundId: number, goldId?: string): string {
  return withGold(`/datasets/${datasetId}/compounds/${compoundId}`, goldId);
}

export function familyPath(datasetId: string, headId: number, goldId?: string): string {
  return withGold(`/datasets/${datasetId}/compounds/heads/${headId}`, goldId);
}
