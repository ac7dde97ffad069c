import { describeOption } from "@/lib/option-names";
import { cleanText, spellingKey } from "@/lib/semantics/spelling";
import { ROLES_IN_COMPOUND } from "@/lib/semantics/vocabulary";
import { groupBy } from "@/lib/group-by";
import { quoted } from "@/lib/wording";
import { type FoundFile, type ImageRecord, refuse } from "../bundle";
import type { Catalogue } from "../catalogue";
import { fileNameOf, folderOf, isPictureName, stemOf } from "../file-names";
import { readOnScale } from "../numbers";
import type { Reading } from "../reading";
import { COMPOUND_FIELDS, field, named, TERM_FIELD } from "./column-names";
import type { Kind } from "./kind";
import { addCompoundsIfNone, forEachKnownTerm } from "./term-rows";

const holdsPictures = (sample: string[]): boolean => sample.some(isPictureName);

/** A manifest, which says what each picture file shows. */
export const images: Kind = {
  name: "images",
  synonyms: ["manifest", "pictures"],
  label: "Image manifest",
  needs: "a word or compound and a picture's file name",
  fields: {
    term: { ...TERM_FIELD, signs: [...TERM_FIELD.signs, named("label|caption|text")] },
    file: field("Picture file", named("(image|img|picture|photo)?(file|filename|path|name)?", holdsPictures)),
    modifier: COMPOUND_FIELDS.modifier!,
    head: COMPOUND_FIELDS.head!,
    origin: field("Made from (text, modifier or head)", "origin"),
    strength: field("Denoising strength", "(denoising)?strength"),
    model: field("Model", "model|generator"),
  },
  settings: [],
  turn: 6,
  canRead: (table) => table.has("term") && table.has("file"),
  claims: (table) =>
    !table.columns.some(({ name }) => /^(rater|annotator|worker|participant|aspect)/i.test(name)),
  withoutHeader: (rows) =>
    [
      ["term", "file"],
      ["file", "term"],
    ].find((fields) =>
      rows.every(({ cells }) => cells.length === 2 && isPictureName(cells[fields.indexOf("file")]!)),
    ) ?? null,

  read(tables, reading) {
    addCompoundsIfNone(tables, reading);
    const byFileName = groupBy(reading.pictures, ({ path }) =>
      fileNameOf(path).normalize("NFC").toLowerCase(),
    );
    for (const table of tables) {
      forEachKnownTerm(table, reading, "pictures", (row, term) => {
        const { at } = row;
        const name = table.cell(row, "file").replaceAll("\\", "/").replace(/^\.\//, "");
        if (name === "") {
          reading.skipBlank("file name");
          return;
        }
        const file = chooseFile(
          byFileName.get(fileNameOf(name).toLowerCase()) ?? [],
          name,
          folderOf(table.name),
          at,
        );
        reading.pictures.delete(file);
        const written = table.cell(row, "origin").toLowerCase() || "text";
        const origin =
          ROLES_IN_COMPOUND.find((role) => role === written) ??
          (written === "text"
            ? written
            : refuse(at, `the origin ${quoted(written)} is not text, modifier or head.`));
        const strength = readOnScale(table.cell(row, "strength"), { min: 0, max: 1 }, "strength", at);
        if ((origin === "text") !== (strength === null))
          refuse(
            at,
            "a picture made from a modifier's or head's picture needs that origin and a strength, and no other has either.",
          );
        reading.bundle.images.push({
          at,
          term,
          name,
          origin,
          strength,
          model: table.cell(row, "model") || null,
          scores: {},
          file,
        });
      });
    }
  },
};

function chooseFile(namesakes: FoundFile[], name: string, folder: string, at: string): FoundFile {
  const pathOf = ({ path }: FoundFile): string => `/${path.normalize("NFC")}`;
  const beside = namesakes.filter((file) => pathOf(file) === `/${folder}${name}`);
  const below = namesakes.filter((file) => pathOf(file).endsWith(`/${name}`));
  const [file, rival] = [beside, below, namesakes].find((files) => files.length > 0) ?? [];
  if (!file)
    refuse(
      at,
      `the picture ${quoted(name)} is not among the files. Import the folder or zip that holds both it and this table, or import the table as a list (${describeOption("as", "compounds")}).`,
    );
  if (rival)
    refuse(
      at,
      `${quoted(name)} could be ${file.path} or ${rival.path}. Give its path from this table's folder.`,
    );
  return file;
}

/** Matches the pictures that no manifest lists to terms, by their file or folder names. */
export function readPicturesByName(reading: Reading): void {
  for (const file of reading.pictures) {
    const picture = describePicture(file.path, reading.catalogue);
    if (picture) reading.bundle.images.push({ ...picture, at: file.path, model: null, scores: {}, file });
    else
      reading.leaveOut(
        "picture",
        "not named after one of the dataset's words or compounds",
        fileNameOf(file.path),
      );
  }
}

const LONGEST_FILE_NAME = 255;
const NUMBERING = /^\d+[\s_.-]+|([\s_.-]*(\(\d+\)|\d))+$/g;
const MAKER = /^(image|img|picture|pic|photo|chatgpt|gpt|dalle|flux|sdxl|pixart)[\s_-]+/i;
const FROM_ANOTHER = /^(?<own>.+?)_FROM_(?<strength>0\.\d+|1(\.0+)?)_(?<source>.+)$/;

/** Reads `pear_tart.jpg`, `pear tart (2).png`, `pear tart/1.jpg` and `pear tart_00_FROM_0.8_pear_00.jpg`. */
export function describePicture(
  path: string,
  catalogue: Catalogue,
): Pick<ImageRecord, "term" | "name" | "origin" | "strength"> | null {
  const termIn = (text: string): string | undefined => {
    if (text.length > LONGEST_FILE_NAME) return undefined;
    const bare = text.replace(NUMBERING, "");
    for (const candidate of [text, bare, bare.replace(MAKER, "")]) {
      const terms = catalogue.findTerms(cleanText(candidate));
      if (terms.length > 1)
        refuse(
          path,
          `this could show ${terms.map(quoted).join(" or ")}. Spell its name as the dataset does.`,
        );
      const alike = catalogue.findAlike(candidate);
      const term =
        terms[0] ??
        (alike.matches.length === 1 && !alike.differsInNumber ? alike.matches[0]!.compound : undefined);
      if (term) return term;
    }
    return undefined;
  };
  const { own = stemOf(path), strength, source } = FROM_ANOTHER.exec(stemOf(path))?.groups ?? {};
  const term = termIn(own) ?? termIn(fileNameOf(folderOf(path).slice(0, -1)));
  if (!term) return null;
  // Without the folder or zip that the user chose, whose name says nothing of the picture.
  const name = path.replace(/^[^/]*\//, "").normalize("NFC");
  if (!source) return { term, name, origin: "text", strength: null };
  const words = catalogue.find(term);
  const origin =
    words && ROLES_IN_COMPOUND.find((role) => spellingKey(words[role]) === spellingKey(termIn(source) ?? ""));
  return origin ? { term, name, origin, strength: Number(strength) } : null;
}
