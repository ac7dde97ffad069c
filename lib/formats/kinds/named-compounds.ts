import { isLabError, LabError } from "@/lib/errors";
import { couldBePartOf, spellingKey, splitOf, wordsOf } from "@/lib/semantics/spelling";
import type { CompoundAspect } from "@/lib/semantics/vocabulary";
import { quoted } from "@/lib/wording";
import { type CompoundRecord, refuse } from "../bundle";
import type { Words } from "../catalogue";
import type { Row } from "../containers/grid";
import { refuseOverCount } from "../limits";
import type { Reading } from "../reading";
import type { Table } from "../table";
import { COMPOUND_FIELDS, type Target, targetNamed } from "./column-names";
import {
  findOrSplit,
  readTerm,
  readWritten,
  roleOfWord,
  selectAlternative,
  startsWithHead,
  statesParts,
  type Written,
} from "./words";

interface Mention {
  at: string;
  written: Written;
  /** From a suffix, as in `acid_test_1`. */
  target?: Target;
  /** The words that rows rate, as written, and the aspect that each turns out to be. */
  rated: Map<string, CompoundAspect | undefined>;
  words?: Words;
  /** Why `settle` could not resolve it. */
  errorMessage?: string;
}

const NAMING_FIELDS = Object.keys(COMPOUND_FIELDS);
const NUMBERED_TARGETS: Record<string, Target> = { 1: "word1", 2: "word2" };

/**
 * The compounds that tables of scores name. Call `mention` for each row and then `settle`, after which
 * any row's compound and aspect can be looked up. It holds each spelling once, however many rows use it.
 */
export class NamedCompounds {
  private readonly mentions = new Map<string, Mention>();

  private readonly aspectCells = new Set<string>();
  private hasRowWithoutAspect = false;
  /** Cached for the table of the latest row. */
  private layout?: { table: Table; hasParts: boolean };

  constructor(private readonly reading: Reading) {}

  mention(table: Table, row: Row): void {
    const id = this.getMentionId(table, row);
    let mention = this.mentions.get(id);
    if (!mention) {
      const written = readWritten(table, row, this.reading);
      const [, compound, number] = /^(.[^ _-]*[ _-].+)[_-]([12])$/.exec(table.cell(row, "compound")) ?? [];
      if (compound) written.compound = readTerm(compound, row.at);
      mention = { at: row.at, written, target: NUMBERED_TARGETS[number ?? ""], rated: new Map() };
      this.mentions.set(id, mention);
      // Each compound may be written three ways, with and without its suffixes.
      refuseOverCount(row.at, this.mentions.size / 3, "compounds");
    }
    const word = table.cell(row, "constituent");
    if (word !== "" && !mention.rated.has(word)) mention.rated.set(word, undefined);
    const aspect = table.cell(row, "aspect");
    if (aspect !== "") this.aspectCells.add(aspect);
    else if (word === "" && table.has("aspect", "constituent")) this.hasRowWithoutAspect = true;
  }

  /** Finds each compound in the dataset. One that is not there is added, or else left without `compoundOf`. */
  settle(mayAdd: boolean): void {
    const { reading } = this;
    const mentions = [...this.mentions.values()];
    const namedExactly = new Set(mentions.map(({ written }) => reading.catalogue.find(written.compound)));
    const added = new Map<string, CompoundRecord>();
    const resolveMention = (mention: Mention): void => {
      const { at, written } = mention;
      mention.words = statesParts(written) ? undefined : this.lookUp(written.compound, at, namedExactly);
      if (mention.words || !(mayAdd || statesParts(written))) return;
      const words = findOrSplit(withRatedWords(mention), at, reading);
      const known = reading.catalogue.find(words.compound);
      mention.words =
        known ?? (written.compound === "" ? this.lookUp(words.compound, at, namedExactly) : undefined);
      // A known compound with other roles goes on to the store, which refuses it and names both.
      const isSettled = mention.words && (!known || splitOf(known) === splitOf(words));
      if (isSettled || (!known && !mayAdd)) return;
      const id = `${spellingKey(words.compound)} = ${splitOf(words)}`;
      if (!added.has(id)) added.set(id, { at, ...words, category: null, frequency: null, example: null });
      mention.words = added.get(id);
    };
    for (const mention of mentions) mention.errorMessage = getErrorMessage(() => resolveMention(mention));
    reading.addCompounds([...added.values()]);
  }

  /**
   * False if, after `settle`, `compoundOf` and `aspectOf` throw for no mentioned row. It checks each distinct
   * value once, so that a large table needs another pass only to locate its invalid rows.
   */
  mayHaveInvalidRows(): boolean {
    const checkAll = (): void => {
      for (const aspect of this.aspectCells) readTarget(aspect, "");
      for (const mention of this.mentions.values())
        for (const word of mention.words ? mention.rated.keys() : [])
          mention.rated.set(word, aspectOfWord(word, mention, ""));
    };
    return (
      this.hasRowWithoutAspect ||
      [...this.mentions.values()].some(({ errorMessage }) => errorMessage !== undefined) ||
      getErrorMessage(checkAll) !== undefined
    );
  }

  /** Whether compounds carry suffixes that say which of their words is rated. */
  get hasSuffixes(): boolean {
    return [...this.mentions.values()].some(({ target }) => target !== undefined);
  }

  /** Throws if `settle` could not resolve the row's compound. */
  compoundOf(table: Table, row: Row): Words | undefined {
    return this.getMention(table, row).words;
  }

  /** What a score in the row is about. `target` is what its column says, if anything. */
  aspectOf(table: Table, row: Row, target?: Target): CompoundAspect {
    const mention = this.getMention(table, row);
    const words = mention.words!;
    const [aspect, word] = [table.cell(row, "aspect"), table.cell(row, "constituent")];
    if (!target && aspect === "" && word !== "") {
      const rated = mention.rated.get(word) ?? aspectOfWord(word, mention, row.at);
      mention.rated.set(word, rated);
      return rated;
    }
    target ??= aspect === "" ? (mention.target ?? table.options.aspect) : readTarget(aspect, row.at);
    if (!target && table.has("aspect", "constituent"))
      refuse(row.at, `the row does not say which part of ${quoted(words.compound)} is meant.`);
    if (target !== "word1" && target !== "word2") return target ?? "phrase";
    return (target === "word1") === startsWithHead(words) ? "head" : "modifier";
  }

  private getMentionId(table: Table, row: Row): string {
    if (this.layout?.table !== table)
      this.layout = { table, hasParts: table.has("modifier", "head", "word1", "word2") };
    return this.layout.hasParts
      ? NAMING_FIELDS.map((field) => table.cell(row, field)).join("\t")
      : table.cell(row, "compound");
  }

  private getMention(table: Table, row: Row): Mention {
    const mention = this.mentions.get(this.getMentionId(table, row))!;
    if (mention.errorMessage === undefined) return mention;
    throw new LabError(
      "invalid",
      mention.errorMessage.replace(mention.at, () => row.at),
    );
  }

  private lookUp(text: string, at: string, namedExactly: Set<Words | undefined>): Words | undefined {
    const { reading } = this;
    const exact = reading.catalogue.find(text);
    if (exact || text === "") return exact;
    const { matches, differsInNumber } = reading.catalogue.findAlike(text);
    // Files that name both `glass eye` and `glass eyes` mean two compounds.
    const [match, rival] = differsInNumber ? matches.filter((words) => !namedExactly.has(words)) : matches;
    if (match && rival)
      refuse(
        at,
        `${quoted(text)} could be ${quoted(match.compound)} or ${quoted(rival.compound)}. Spell it as the dataset does.`,
      );
    if (match) {
      const difference = differsInNumber ? "a final s" : "spaces";
      reading.tally(
        difference,
        `${quoted(text)} as ${quoted(match.compound)}`,
        (_, examples) =>
          `Read compounds that differ from the dataset's only in ${difference} as those: ${examples}.`,
      );
    }
    return match;
  }
}

/** The message of the validation error that `validate` throws, if any. */
function getErrorMessage(validate: () => void): string | undefined {
  try {
    validate();
    return undefined;
  } catch (error) {
    if (isLabError(error) && error.code === "invalid") return error.message;
    throw error;
  }
}

function readTarget(cell: string, at: string): Target {
  if (cell === "modifier" || cell === "head" || cell === "phrase") return cell;
  return (
    (/^[12]$/.test(cell) ? NUMBERED_TARGETS[cell] : targetNamed(cell)) ??
    refuse(at, `the aspect ${quoted(cell)} is not modifier, head or phrase.`)
  );
}

/** `cupcake` can be split if its rows rate `cup` and `cake`. */
function withRatedWords({ written, rated, at }: Mention): Written {
  if (statesParts(written) || wordsOf(written.compound).length === 2) return written;
  const whole = spellingKey(written.compound);
  const parts = new Map(
    [...rated.keys()]
      .map((cell) => selectAlternative(readTerm(cell, at), written.compound))
      .map((word) => [spellingKey(word), word]),
  );
  parts.delete(whole);
  const last = [...parts.keys()].filter((key) => whole.endsWith(key));
  const first = [...parts.keys()].find((key) => key !== last[0]);
  if (parts.size !== 2 || last.length !== 1 || !couldBePartOf(first!, whole)) return written;
  return { ...written, ordered: [parts.get(first!)!, parts.get(last[0]!)!] };
}

function aspectOfWord(cell: string, { words, written }: Mention, at: string): CompoundAspect {
  const { compound } = words!;
  const word = selectAlternative(readTerm(cell, at), compound);
  // The file may write `crocodile tears` and rate `tears`, where the dataset has the singular.
  const role = [
    word,
    ...(spellingKey(written.compound) === spellingKey(compound) ? [] : [`${word}s`, word.replace(/s$/, "")]),
  ]
    .map((form) => roleOfWord(form, words!))
    .find(Boolean);
  if (role === "both")
    refuse(
      at,
      `${quoted(word)} is both the modifier and the head of ${quoted(compound)}. Add a column named aspect.`,
    );
  if (role ?? /^head$/i.test(word)) return role ?? "head";
  if (/^modifier$/i.test(word)) return "modifier";
  if ([compound, written.compound].some((text) => spellingKey(text) === spellingKey(word))) return "phrase";
  return refuse(at, `${quoted(word)} is neither the modifier nor the head of ${quoted(compound)}.`);
}
