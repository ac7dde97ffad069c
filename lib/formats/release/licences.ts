const CREATIVE_COMMONS = "https://creativecommons.org";

/** By SPDX identifier. */
export const LICENCES = {
  "CC-BY-4.0": { title: "Creative Commons Attribution 4.0", url: `${CREATIVE_COMMONS}/licenses/by/4.0/` },
  "CC-BY-SA-4.0": {
    title: "Creative Commons Attribution-ShareAlike 4.0",
    url: `${CREATIVE_COMMONS}/licenses/by-sa/4.0/`,
  },
  "CC-BY-NC-4.0": {
    title: "Creative Commons Attribution-NonCommercial 4.0",
    url: `${CREATIVE_COMMONS}/licenses/by-nc/4.0/`,
  },
  "CC-BY-NC-SA-4.0": {
    title: "Creative Commons Attribution-NonCommercial-ShareAlike 4.0",
    url: `${CREATIVE_COMMONS}/licenses/by-nc-sa/4.0/`,
  },
  "CC0-1.0": { title: "Creative Commons Zero 1.0", url: `${CREATIVE_COMMONS}/publicdomain/zero/1.0/` },
  "ODC-By-1.0": {
    title: "Open Data Commons Attribution 1.0",
    url: "https://opendatacommons.org/licenses/by/1-0/",
  },
} as const;

export type Licence = keyof typeof LICENCES;

export const LICENCE_IDS = Object.keys(LICENCES) as [Licence, ...Licence[]];
