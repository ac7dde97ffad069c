// Where things are in the ComposiGen release (Godbersen et al. 2026), relative to its top folder.

export const RELEASE_NAME = "ComposiGen";
export const RELEASE_COMMIT = "9562448188f668f835f499e2866659ea458934f3";

export const ALL_JSON = "all.json";
export const IMAGE_RATINGS = "Data/Images/ImageRatings/image_ratings.tsv";
export const RAW_JUDGEMENTS: string[] = Array.from(
  { length: 8 },
  (_, form) => `Data/CompositionalityRatings/RawRatings/form_${form}_results_judgements.csv`,
);
export const VQA_SCORES: string[] = [
  "Data/Images/ImageEvaluations/VQAscores_compound_images_flux_chatgpt_definitions.json",
  "Data/Images/ImageEvaluations/VQAscores_constituent_images_pixartsigma_chatgpt_definitions.json",
];

const FLUX = "flux/chatgpt_compound_definition_prompts/direct_approach";
const PUBLISHED_PICTURES = [
  "Data/Images/ConstituentImages/pixartsigma/chatgpt_constituent_definitions/chatgpt_cake_00.jpg",
  `Data/Images/CompoundImages/noise2img/${FLUX}/fruit cake_00.jpg`,
  `Data/Images/CompoundImages/head2img/${FLUX}/fruit cake_00_FROM_0.96_chatgpt_cake_00.jpg`,
  `Data/Images/CompoundImages/modifier2img/${FLUX}/fruit cake_00_FROM_0.96_chatgpt_fruit_00.jpg`,
];

export const DATA_FILES: string[] = [ALL_JSON, IMAGE_RATINGS, ...RAW_JUDGEMENTS, ...VQA_SCORES];
export const PUBLISHED_FILES: string[] = [...DATA_FILES, ...PUBLISHED_PICTURES];

/** The release's paths start with a placeholder for wherever it was cloned. */
export function pathInRelease(published: string): string {
  return published.replace(/^.*?(?=Data\/Images\/)/, "");
}
