import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readContents } from "@/test-support/read-files";
import { readRating } from "./numbers";

const read = (text, options) => readContents({ "t.csv": text }, options);
const listPairs = ({ compounds }) => compounds.map(({ modifier, head }) => `${modifier} + ${head}`);
const listRatings = ({ ratingSets }) => [...ratingSets[0].judgements].map(({ value }) => value);
const listScores = ({ predictionSets }) =>
  predictionSets.flatMap((set) => set.predictions.map(({ score }) => score));
const known = ["pear tart", "moon boot", "snail lamp"];
const parseRating = (cell, scale = { min: 0, max: 5 }, options) =>
  readRating(cell, scale, "rating", "line 2", options);

describe("missing values", () => {
  test.each([
    ...[
      "-99",
      "-999",
      "-999.0",
      "-9.9E+01",
      "−9999",
      ".",
      "#DIV/0!",
      "I don't know",
      "I don’t know this word",
      "Do not know",
    ],
    ...["dont know", "Not sure", "Can't say", "Prefer not to say", "Don't know (5)", "0 - I don't know"],
    ...["N/A (0)", "weiß nicht", "Je ne sais pas", "Não sei"],
  ])("the rating %s is missing", (cell) => {
    expect(parseRating(cell)).toBeNull();
  });

  test("-99 is a rating on a scale that includes it", () => {
    expect(parseRating("-99", { min: -100, max: 100 })).toBe(-99);
  });

  test.each(["-9", "99", "very related", "I know"])("the rating %s is still invalid", (cell) => {
    expect(() => parseRating(cell)).toThrow("line 2");
  });

  test("a code is missing in every numeric column", async () => {
    const bundle = await read(
      "compound,mean,sd,n,frequency,concreteness\npear tart,4,-99,-999,-99,-99\nmoon boot,-999,.,.,.,.\n",
    );
    expect(bundle.meanSets[0].means).toMatchObject([{ mean: 4, sd: null, n: null }]);
    expect(bundle.compounds.filter(({ frequency }) => frequency !== null)).toEqual([]);
    expect(bundle.concreteness).toEqual([]);
    expect((await read("word,concreteness\npear,-99\ntart,4\n", { known })).concreteness).toHaveLength(1);
  });

  test.each([
    [
      [0.5, -999, -0.2],
      [0.5, -0.2],
    ],
    [[0.5, -99, 999], [0.5]],
    [
      [-12.5, -999, -30],
      [-12.5, -30],
    ],
    [
      [-120.5, -99, -60],
      [-120.5, -99, -60],
    ],
    [
      [3, 999, 40],
      [3, 999, 40],
    ],
  ])("of the predictions %j, %j are stored", async (scores, expected) => {
    const rows = scores.map((score, index) => `${known[index]},${score}`);
    expect(listScores(await read(["compound,prediction", ...rows].join("\n"), { known }))).toEqual(expected);
  });
});

test("a labelled scale point is read as its number", () => {
  const formats = [
    "L (N)",
    "L [N]",
    "(N) L",
    "N - L",
    "N = L",
    "N (L)",
    "N. L",
    "N: L",
    "L - N",
    "L = N",
    "L: N",
  ];
  const labels = fc.constantFrom("Not at all", "very related", "überhaupt nicht", "So-so, really");
  fc.assert(
    fc.property(
      fc.constantFrom(...formats),
      labels,
      fc.integer({ min: -3, max: 10 }),
      (format, label, point) => {
        const cell = format.replace("N", String(point)).replace("L", label);
        expect(parseRating(cell, { min: -3, max: 10 })).toBe(point);
      },
    ),
  );
});

describe("reverseScale", () => {
  test("maps a rating to min + max - rating without rounding error", () => {
    fc.assert(
      fc.property(fc.integer({ min: 100, max: 700 }), (hundredths) => {
        const reversed = parseRating(String(hundredths / 100), { min: 1, max: 7 }, { reverseScale: true });
        expect(reversed).toBe((800 - hundredths) / 100);
      }),
    );
  });

  test("applies to judgements, means and norms, and not to deviations or missing values", async () => {
    const options = { reverseScale: true, scale: "1-7", known };
    const judgements = "compound,rater,rating\npear tart,a,7\npear tart,b,-99\npear tart,c,2\n";
    expect(listRatings(await read(judgements, options))).toEqual([1, 6]);
    const { meanSets } = await read("compound,mean,sd\npear tart,6.8,0.4\n", options);
    expect(meanSets[0].means).toMatchObject([{ mean: 1.2, sd: 0.4 }]);
    expect((await read("word,concreteness\npear,1\n", options)).concreteness).toMatchObject([{ value: 5 }]);
  });

  test("negates predictions, which have no scale", async () => {
    const text = "compound,prediction\npear tart,0.25\nmoon boot,-999\nsnail lamp,0\n";
    expect(listScores(await read(text, { reverseScale: true, known }))).toEqual([-0.25, 0]);
  });
});

describe("rows that hold no data", () => {
  const TABLES = [
    ["compound,frequency", "pear tart,3\nmoon boot,4", "LABEL,7"],
    ["id,modifier,head,frequency", "1,pear,tart,3\n2,moon,boot,4", "LABEL,,,7"],
    ["modifier,head,frequency", "pear,tart,3\nmoon,boot,4", "LABEL,,7"],
    ["id,compound,aspect,mean", "1,pear tart,head,3\n2,moon boot,head,4", "3,LABEL,head,3.5"],
    ["compound,rater,rating", "pear tart,a,3\nmoon boot,a,4", "pear tart,LABEL,3"],
    ["compound,rater1,rater2,rater3", "pear tart,3,2,1\nmoon boot,4,,1", "LABEL,3.5,2,#DIV/0!"],
    ["compound,prediction", "pear tart,0.3\nmoon boot,0.4", "LABEL,0.35"],
    ["word,concreteness", "pear,3\ntotal,2", "LABEL,27"],
  ];
  const summarize = ({ ratingSets, notes: _notes, ...rest }) => [
    rest,
    ratingSets.map((set) => [...set.judgements]),
  ];

  test.each(TABLES)("a summary row below %j changes nothing", async (header, rows, summary) => {
    const options = { known: ["pear tart", "moon boot", "total eclipse"] };
    const expected = summarize(await read(`${header}\n${rows}`, options));
    for (const label of ["Total", "Average", "Grand Total", "Mean:", "Mittelwert"]) {
      const bundle = await read(`${header}\n${rows}\n${summary.replace("LABEL", label)}`, options);
      expect(summarize(bundle)).toEqual(expected);
      expect(bundle.notes).toContain('Left out 1 row of totals or averages: "t.csv, line 4".');
    }
  });

  test("compounds and raters that resemble a summary label are data", async () => {
    expect(listPairs(await read("compound,frequency\ngrand total,3\nstandard deviation,9\n"))).toHaveLength(
      2,
    );
    expect(listPairs(await read("compound,modifier,head\nMittelwert,Mittel,Wert\n"))).toEqual([
      "Mittel + Wert",
    ]);
    expect(listRatings(await read("compound,rater,rating\npear tart,Max,3\npear tart,SD,2\n"))).toEqual([
      3, 2,
    ]);
  });

  test.each(["********\t****", "--------+----", "========\t=", ":---\t---:", "──── ────"])(
    "the ruler %j is skipped",
    async (ruler) => {
      const { meanSets } = await read(`compound\tmean\n${ruler}\npear tart\t4\n`);
      expect(meanSets[0].means).toMatchObject([{ at: "t.csv, line 3", mean: 4 }]);
    },
  );
});

test("a category column with the user's own values is left out and named", async () => {
  const { compounds, notes } = await read(
    "compound,category\npear tart,food\nmoon boot,clothes\nair fan,AC\n",
  );
  expect(compounds.map(({ category }) => category)).toEqual([null, null, null]);
  expect(notes).toEqual(['t.csv: left out the column "category".']);
});

describe("constituents", () => {
  test.each(["Abbau|abbauen", "Abbau | abbauen", "Abbau/abbauen", '"Abbau, abbauen"'])(
    "the first alternative of %s is stored",
    async (cell) => {
      const bundle = await read(`compound,modifier1(|modifier2),head\nAbbaufeld,${cell},Feld\n`);
      expect(listPairs(bundle)).toEqual(["Abbau + Feld"]);
      expect(bundle.notes.join()).toContain("alternatives");
    },
  );

  test("a rated word may list alternatives, and a slash in the compound is none", async () => {
    const rated = "compound,constituent,mean\nAbbaufeld,Abbau|abbauen,4\nAbbaufeld,Feld,3\n";
    expect(listPairs(await read(rated))).toEqual(["Abbau + Feld"]);
    expect(listPairs(await read("compound,modifier,head\nAC/DC plug,AC/DC,plug\n"))).toEqual([
      "AC/DC + plug",
    ]);
    await expect(read("compound,mean\npear tart|tarts,4\n")).rejects.toThrow('holds a "|"');
  });

  test.each([
    "compound_lemma,compound_surface,modifier,head\nvieux_tour,vieille_tour,vieille,tour\nbeau_vue,belle_vue,belle,vue",
    "compound,surface,modifier,head,mean\nvieux tour,vieille tour,vieille,tour,1\nbeau vue,belle vue,belle,vue,2",
    "compound,modifier_lemma,modifier_surface,head\nvieille tour,vieux,vieille,tour\nbelle vue,beau,belle,vue",
  ])("an irregular form is checked against the other form in %j", async (text) => {
    const { compounds } = await read(text, { language: "fr" });
    expect(compounds[1]).toMatchObject({ compound: "belle vue", modifier: "belle", head: "vue" });
  });

  test("a part that fits neither form is invalid", async () => {
    const text = "compound_lemma,compound_surface,modifier,head\nbeau_vue,belle_vue,rouge,vue";
    await expect(read(text)).rejects.toThrow('"rouge" is not a part');
  });
});
