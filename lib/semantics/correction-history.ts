import { spellingKey } from "./spelling";
import { ROLES_IN_COMPOUND } from "./vocabulary";

export const WORD_FIELDS = ["compound", "modifier", "head"] as const;
export const FACT_FIELDS = ["category", "frequency", "example"] as const;

export type WordField = (typeof WORD_FIELDS)[number];
export type CompoundWords = Record<WordField, string>;
type Facts = Record<(typeof FACT_FIELDS)[number], string | number | null>;

/** The values of the fields that one correction changed, as they were before it. */
export type PreviousValues = Partial<CompoundWords & Facts>;

export interface LoggedCorrection {
  compoundId: number;
  previous: PreviousValues;
}

/** One state of a corrected compound, the current one included. */
export interface CompoundVersion extends CompoundWords {
  /** Its modifier is the current head, or its head the current modifier. */
  hasSwappedRoles: boolean;
}

export interface CorrectedCompound {
  current: CompoundWords;
  /** Newest first, starting with the current state. */
  versions: CompoundVersion[];
  previousValues: PreviousValues[];
}

/** True if a constituent of `after` is the word that had the other role in `before`. */
export function swapsRoles(before: CompoundWords, after: CompoundWords): boolean {
  return ROLES_IN_COMPOUND.some((role) => {
    const key = spellingKey(after[role]);
    return (
      key !== spellingKey(before[role]) && key === spellingKey(before[role === "head" ? "modifier" : "head"])
    );
  });
}

/** Resolves a dataset's former spellings to its current ones. A spelling that is in use now is never former. */
export class CorrectionHistory {
  /** By the key of each version. */
  private readonly compoundsByKey = new Map<string, CorrectedCompound>();
  /** By the former term's text, and by its key unless a current term has that key. */
  private readonly respellings = new Map<string, { former: string; current: string }>();

  /** `corrections` must be ordered newest first. Of two that replaced the same spelling, the newer applies. */
  constructor(compounds: (CompoundWords & { id: number })[] = [], corrections: LoggedCorrection[] = []) {
    if (corrections.length === 0) return;
    const currentById = new Map(
      compounds.map(({ id, compound, modifier, head }) => [id, { compound, modifier, head }]),
    );
    const currentKeys = new Set(compounds.map(({ compound }) => spellingKey(compound)));
    const correctedById = new Map<number, CorrectedCompound>();
    const replacements = new Map<string, string>();

    for (const { compoundId, previous } of corrections) {
      const current = currentById.get(compoundId);
      if (!current) continue;
      const corrected = correctedById.get(compoundId) ?? {
        current,
        versions: [{ ...current, hasSwappedRoles: false }],
        previousValues: [],
      };
      correctedById.set(compoundId, corrected);
      const after = corrected.versions.at(-1)!;
      const { compound = after.compound, modifier = after.modifier, head = after.head } = previous;
      const before = { compound, modifier, head };
      const isSwap = swapsRoles(before, after);
      corrected.versions.push({ ...before, hasSwappedRoles: after.hasSwappedRoles !== isSwap });
      corrected.previousValues.push(previous);

      this.compoundsByKey.set(spellingKey(current.compound), corrected);
      const key = spellingKey(compound);
      if (!currentKeys.has(key) && !this.compoundsByKey.has(key)) this.compoundsByKey.set(key, corrected);
      for (const [field, newField] of pairFields(before, after))
        if (!replacements.has(before[field])) replacements.set(before[field], after[newField]);
    }

    const terms = new Set(compounds.flatMap((words) => WORD_FIELDS.map((field) => words[field])));
    const termKeys = new Set([...terms].map(spellingKey));
    for (const former of replacements.keys()) {
      let current: string | undefined = former;
      // The step limit ends a cycle of replacements.
      for (let step = 0; current && !terms.has(current) && step < replacements.size; step++)
        current = replacements.get(current);
      if (!current || !terms.has(current) || terms.has(former)) continue;
      const respelling = { former, current };
      this.respellings.set(former, respelling);
      const key = spellingKey(former);
      if (!termKeys.has(key) && !this.respellings.has(key)) this.respellings.set(key, respelling);
    }
  }

  get isEmpty(): boolean {
    return this.compoundsByKey.size === 0;
  }

  /** The corrected compound that is or was spelt `text`. */
  findCompound(text: string): CorrectedCompound | undefined {
    return this.compoundsByKey.get(spellingKey(text));
  }

  /** The newest version of a corrected compound that is or was spelt `text`. */
  findVersion(text: string): CompoundVersion | undefined {
    const key = spellingKey(text);
    return this.compoundsByKey.get(key)?.versions.find(({ compound }) => spellingKey(compound) === key);
  }

  /** Undefined unless `text` is a former spelling of a term. */
  findRespelling(text: string): { former: string; current: string } | undefined {
    return this.respellings.get(text) ?? this.respellings.get(spellingKey(text));
  }

  listRespellings(): { former: string; current: string }[] {
    return [...new Set(this.respellings.values())];
  }

  listVersions(): CompoundVersion[] {
    return [...this.compoundsByKey.keys()].map((key) => this.findVersion(key)!);
  }
}

/** For each word of `before` that a correction replaced, its field and the field of `after` that holds its replacement. */
export function pairFields(before: CompoundWords, after: CompoundWords): [WordField, WordField][] {
  const isSwap = swapsRoles(before, after);
  const pairs: [WordField, WordField][] = [
    ["compound", "compound"],
    ["modifier", isSwap ? "head" : "modifier"],
    ["head", isSwap ? "modifier" : "head"],
  ];
  return pairs.filter(([field, newField]) => before[field] !== after[newField]);
}
