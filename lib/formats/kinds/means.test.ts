import { describe, expect, test } from "vitest";
import { readContents } from "@/test-support/read-files";

const read = (text, options) => readContents({ "norms.txt": text }, options);
const meansOf = async (...args) =>
  (await read(...args)).meanSets
    .flatMap(({ means }) =>
      means.map(({ compound, aspect, mean, sd }) => `${compound} ${aspect} ${mean} ±${sd}`),
    )
    .sort();

describe("reads the same means from", () => {
  test.each([
    [
      "a long table",
      "compound,const,mean,stand_dev\npear tart,pear,4.5,1\npear tart,tart,0,2\npear tart,pear tart,3,0.5\n",
    ],
    [
      "a wide one with decimal commas",
      "Compound;modifier_mean;modifier_sd;Head Mean;Head SD;mean;sd\npear tart;4,5;1;0;2;3;0,5\n",
    ],
    [
      "tagged words and spaces",
      "#word\tWord1_mean Word1_std Word2_mean Word2_std Cpd_mean Cpd_std mean1*mean2\npear-n tart-n\t4.5 1 0 2 3 0.5 0\n",
    ],
    [
      "names of three words",
      "compound,mean_rating_modifier,sd_rating_modifier,mean_rating_head,sd_rating_head,phrase M,phrase SD\npear tart,4.5,1,0,2,3,0.5\n",
    ],
    [
      "two header rows",
      ",Modifier,,Head,,Phrase\ncompound,mean,sd,mean,sd,mean,sd\npear tart,4.5,1,0,2,3,0.5\n",
    ],
    ["spaces alone", "compound mean1 sd1 mean2 sd2 phrase_mean phrase_sd\npear tart 4.5 1 0 2 3 0.5\n"],
    [
      "measures before their aspects",
      "compound_lemma\tcompound_surface\tavgHead\tstdevHead\tavgModifier\tstdevModifier\tcompositionality\tstdevHeadModifier\npear_tart\tpear_tarts\t0\t2\t4.5\t1\t3\t0.5\n",
    ],
    [
      "nested JSON",
      JSON.stringify({
        "pear tart": {
          modifier: { mean: 4.5, sd: 1 },
          head: { mean: 0, sd: 2 },
          phrase: { mean: 3, sd: 0.5 },
        },
      }),
    ],
  ])("%s", async (_, text) => {
    expect(await meansOf(text)).toEqual([
      "pear tart head 0 ±2",
      "pear tart modifier 4.5 ±1",
      "pear tart phrase 3 ±0.5",
    ]);
  });
});

test.each(["MeanS1,MeanS2,note", "mean1,mean2,mean3"])(
  "does not take %s for the means of the two words",
  async (names) => {
    expect(await meansOf(`compound,phrase_mean,${names}\npear tart,3,1,2,4\n`)).toEqual([
      "pear tart phrase 3 ±null",
    ]);
  },
);

test("reads closed compounds with their right split, their facts and their own scale", async () => {
  const text =
    "c1,c2,stim,correctParse,ratingcmp,ratingC1,ratingC2,freq\ntea,spoon,teaspoon,yes,80,70,95,12\nteas,poon,teaspoon,no,NA,NA,NA,12\n";
  await expect(read(text)).rejects.toThrow(
    `off the scale of 0 to 5. Correct it, or state the file's scale (option "scale").`,
  );
  expect(await meansOf(text, { scale: "0-100" })).toEqual([
    "teaspoon head 95 ±null",
    "teaspoon modifier 70 ±null",
    "teaspoon phrase 80 ±null",
  ]);
  expect((await read(text, { scale: "0-100" })).compounds.at(-1)).toMatchObject({
    modifier: "tea",
    head: "spoon",
    frequency: 12,
  });
});

test("a class of compound beside the means is left out, not refused", async () => {
  const { meanSets, notes } = await read("compound\tcategory\tCompType\npear tart\tPC\t3.1\n");
  expect(meanSets[0].means).toMatchObject([{ aspect: "phrase", mean: 3.1 }]);
  expect(notes).toContain('norms.txt: left out the column "category".');
});

test("needs to be told where the head stands in a language that does not say", async () => {
  const text = "compound,avgHead\ncarte postale,4\n";
  await expect(read(text, { language: "fr" })).rejects.toThrow('option "head": "first"');
  expect((await read(text, { language: "fr", head: "first" })).compounds).toMatchObject([
    { modifier: "postale", head: "carte" },
  ]);
});

test("matches a plural to the dataset's singular and says so, unless the file has both", async () => {
  const one = await read("compound,mean\nglass eyes,1\n", { known: ["glass eye"] });
  expect(one.compounds).toEqual([]);
  expect(one.notes.join()).toContain('"glass eyes" as "glass eye"');
  const both = await read("compound,mean\nglass eyes,1\nglass eye,2\n", { known: ["glass eye"] });
  expect(both.compounds).toMatchObject([{ compound: "glass eyes" }]);
});

describe("predictions", () => {
  const known = ["pear tart", "moon boot"];
  const runsOf = async (text, options) =>
    (await read(text, { known, ...options })).predictionSets.flatMap(({ label, predictions }) =>
      predictions.map(({ compound, aspect, score }) => `${label}: ${compound} ${aspect} ${score}`),
    );

  test.each([
    ["compound,sim_const_1,sim_const_2\npeartart,-0.25,1e-3\n", {}, "norms"],
    [
      "method,compound,aspect,score\nglove,pear tart,modifier,−0.25\nglove,pear tart,head,0.001\n",
      {},
      "glove",
    ],
    [
      "compound,const,mean\npear tart,pear,-0.25\npear tart,tart,0.001\n",
      { as: "predictions", name: "chat" },
      "chat",
    ],
    ["id,compound,bert_modifier,bert_head\n1,pear tart,-0.25,0.001\n", { as: "predictions" }, "bert"],
  ])("are read from %j", async (text, options, label) => {
    expect(await runsOf(text, options)).toEqual([
      `${label}: pear tart modifier -0.25`,
      `${label}: pear tart head 0.001`,
    ]);
  });

  test("for compounds that the dataset lacks are left out by name", async () => {
    const { compounds, notes } = await read("compound,head_sim\nmoon boot,1\nsun hat,2\n", { known });
    expect(compounds).toEqual([]);
    expect(notes).toEqual([
      'Left out 1 row with predictions for compounds that the dataset lacks: "sun hat".',
    ]);
  });

  test.each([
    ["compound,score\npear tart,1\n", [], "could be people's or a model's"],
    ["compound,sim\nsun hat,1\n", known, "no predictions for any of this dataset's compounds"],
    [
      "compound,sim\npeartart,1\n",
      ["pear tart", "pea rtart"],
      'line 2: "peartart" could be "pear tart" or "pea rtart"',
    ],
    [
      "model,compound,sim\nGloVe,pear tart,1\nglove,moon boot,1\n",
      known,
      'line 3: the method is "glove" here, but "GloVe" at',
    ],
    ["compound,sim\npear tart,inf\n", known, 'line 2: the score "inf" is not a number'],
  ])("in %j are refused", async (text, known, message) => {
    await expect(read(text, { known })).rejects.toThrow(message);
  });
});

test("columns of lemmas say which word is the head", async () => {
  const text =
    "compound_lemma,nAnnot,headLemma,modifierLemma,avgHead\nattorney_general,18,attorney,general,4\n";
  for (const language of ["en", "fr"]) {
    const { compounds, meanSets } = await read(text, { language });
    expect(compounds).toMatchObject([{ modifier: "general", head: "attorney" }]);
    expect(meanSets[0].means).toMatchObject([{ aspect: "head", mean: 4, n: 18 }]);
  }
});

test("left and right are a compound's words, unless they hold its context", async () => {
  const { compounds, meanSets } = await read("Compound,left,right,TRAN\ncupcake,cup,cake,6\n", {
    scale: "1-7",
  });
  expect(compounds).toMatchObject([{ modifier: "cup", head: "cake" }]);
  expect(meanSets[0].means).toMatchObject([{ aspect: "phrase", mean: 6 }]);
  expect(await meansOf("left,compound,right,mean\nshe ate a,pear tart,at noon,4\n")).toEqual([
    "pear tart phrase 4 ±null",
  ]);
});

test.each(["Compound list\nKäse Kuchen\n", "Grundwort;Bestimmungswort\nKuchen;Käse\n"])(
  "the first line of %j is no compound",
  async (text) => expect((await read(text)).compounds).toMatchObject([{ modifier: "Käse", head: "Kuchen" }]),
);

test.each([
  ["modifier,head,mean\nend_noun,user_noun,4\n", "end user"],
  ["compound,mean\nbig_ADJ fish_NOUN,4\n", "big fish"],
  ["compound,mean\nproper_noun,4\n", "proper noun"],
  ["modifier,head,mean\nproper_noun,phrase,4\n", "proper noun phrase"],
])("word classes after an underscore: %j names %s", async (text, compound) => {
  expect((await read(text)).compounds).toMatchObject([{ compound }]);
});

test("one word is both parts only of a compound that repeats it", async () => {
  const header = "compound,modifier,head,mean\n";
  await expect(read(`${header}pear tart,pear,pear,4\n`)).rejects.toThrow('line 2: "pear" is given as both');
  expect((await read(`${header}salad salad,salad,salad,4\n`)).compounds).toHaveLength(1);
});

test("people's means beside a model's scores are not stored as predictions", async () => {
  const { predictionSets, notes } = await read(
    "compound,compositionality,head_mean,modifier_sim\npear tart,4,3,0.25\n",
  );
  expect(predictionSets[0].predictions).toMatchObject([{ aspect: "modifier", score: 0.25 }]);
  expect(notes).toContain('norms.txt: left out the columns "compositionality", "head_mean".');
});

test("concreteness beside compositionality does not make a table of norms", async () => {
  expect(await meansOf("word,concreteness,compositionality\npear tart,4,3\n")).toEqual([
    "pear tart phrase 3 ±null",
  ]);
});

test.each([
  ["aspect", "modifier", "head"],
  ["constituent", "pear", "dog"],
])("a column of unknown name that may hold the %s is asked about", async (field, first, second) => {
  const text = `compound,cue,mean\npear tart,${first},4\ncorn dog,${second},1\n`;
  await expect(read(text)).rejects.toThrow(`(option "map": "2=${field}")`);
  expect(await meansOf(text, { map: { 2: field } })).toEqual([
    "corn dog head 1 ±null",
    "pear tart modifier 4 ±null",
  ]);
  expect(await meansOf(text, { map: { 2: "ignore" } })).toEqual([
    "corn dog phrase 1 ±null",
    "pear tart phrase 4 ±null",
  ]);
});

test("the head's position is not taken for its rating", async () => {
  const text = "compound,head\npear tart,2\nattorney general,1\n";
  await expect(read(text)).rejects.toThrow("position or its rating");
  expect(await meansOf(text, { as: "means" })).toContain("pear tart head 2 ±null");
});

test.each([
  ["R's write.table", '"compound" "head_mean" "head_sd"\n"1" "pear tart" 4.5 1\n'],
  ["R's write.table with tabs", "compound\thead_mean\thead_sd\n1\tpear tart\t4.5\t1\n"],
  [
    "a Markdown table",
    "| compound | head_mean | head_sd |\n| --- | ---: | ---: |\n| pear tart | 4.5 | 1 |\n",
  ],
  ["merged header cells", "Compound,RT,,Head,,Note\n,M,SD,M,SD,\npear tart,700,30,4.5,1,sweet\n"],
])("reads %s", async (_, text) => {
  expect(await meansOf(text)).toEqual(["pear tart head 4.5 ±1"]);
});

test("a cell too many after an id is not taken for R's row names", async () => {
  await expect(read("compound_id,compound,mean\n1,pear tart,4,5\n")).rejects.toThrow("has no header");
});

test("reads norms under two header rows", async () => {
  const text = "Words,Length,AROU,,,CNC,,\n,,M,SD,N,M,SD,N\npear,4,3,1,30,7,1,30\n";
  const { concreteness } = await read(text, { known: ["pear tart"], scale: "1-7" });
  expect(concreteness).toMatchObject([{ term: "pear", value: 5 }]);
});

test("asks whether a similarity with a spread is people's or a model's", async () => {
  const text = "compound,similarity,sd,n\npear tart,4,1,15\n";
  await expect(read(text)).rejects.toThrow("people's mean or a model's score");
  expect(await meansOf(text, { as: "means", map: { similarity: "mean" } })).toEqual([
    "pear tart phrase 4 ±1",
  ]);
});

test("a mean marked as excluded is left out, but a count of excluded raters excludes no row", async () => {
  const readMarked = (first, second) =>
    meansOf(`compound,mean,sd,excluded\npear tart,4,1,${first}\nmoon shot,1,1,${second}`);
  expect(await readMarked("no", "yes")).toEqual(["pear tart phrase 4 ±1"]);
  expect(await readMarked(0, 1)).toEqual(["moon shot phrase 1 ±1", "pear tart phrase 4 ±1"]);
});
