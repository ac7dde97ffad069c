import { CorrectionHistory } from "@/lib/semantics/correction-history";
import { toClosedKey } from "@/lib/semantics/search";
import { spellingKey } from "@/lib/semantics/spelling";
import type { ConstituentRole } from "@/lib/semantics/vocabulary";
import type { CompoundRecord } from "./bundle";

export interface Words extends Pick<CompoundRecord, "compound" | "modifier" | "head"> {
  /** Of a corrected compound: every spelling that each constituent has had. */
  spellings?: Record<ConstituentRole, string[]>;
}

/**
 * The compounds that files can refer to: the dataset's, and those of the files read so far. A spelling that was
 * corrected is found as it used to be, and lib/importing/apply-corrections.ts replaces it before it is stored.
 */
export class Catalogue {
  private readonly byKey = new Map<string, Words>();
  /** Each corrected compound, under its current key and each former one. */
  private readonly correctedByKey = new Map<string, Words>();
  private index: { closed: Map<string, Words[]>; terms: Map<string, string[]> } | undefined;

  constructor(
    compounds: Words[] = [],
    readonly history = new CorrectionHistory(),
  ) {
    this.add(compounds);
    for (const { hasSwappedRoles, ...words } of history.listVersions()) {
      const versions = history
        .findCompound(words.compound)!
        .versions.filter((version) => version.hasSwappedRoles === hasSwappedRoles);
      const spellings = {
        modifier: versions.map(({ modifier }) => modifier),
        head: versions.map(({ head }) => head),
      };
      const key = spellingKey(words.compound);
      this.correctedByKey.set(key, { ...words, spellings });
      if (this.byKey.has(key)) this.byKey.set(key, this.correctedByKey.get(key)!);
    }
  }

  get size(): number {
    return this.byKey.size;
  }

  list(): Words[] {
    return [...this.byKey.values()];
  }

  add(compounds: Words[]): void {
    for (const words of compounds) {
      const key = spellingKey(words.compound);
      if (this.byKey.has(key) || this.correctedByKey.has(key)) continue;
      this.byKey.set(key, words);
      this.index = undefined;
    }
  }

  /** By a spelling that differs at most in case or joiner. */
  find(text: string): Words | undefined {
    const key = spellingKey(text);
    return this.byKey.get(key) ?? this.correctedByKey.get(key);
  }

  /** The compounds that differ from the text only in spaces, or failing that in a final s. */
  findAlike(text: string): { matches: Words[]; differsInNumber: boolean } {
    const { closed } = this.indexed();
    const key = toClosedKey(text);
    const same = closed.get(key);
    if (same) return { matches: same, differsInNumber: false };
    const other = closed.get(`${key}s`) ?? closed.get(key.replace(/s$/, ""));
    return { matches: other ?? [], differsInNumber: true };
  }

  /** Compounds and constituents. The exact spelling comes alone, because `China` and `china` can both be terms. */
  findTerms(text: string): string[] {
    const terms = this.indexed().terms.get(spellingKey(text)) ?? [];
    if (terms.includes(text)) return [text];
    const former = this.history.findRespelling(text)?.former;
    return former === text || (former && terms.length === 0) ? [former] : terms;
  }

  private indexed(): NonNullable<Catalogue["index"]> {
    if (this.index) return this.index;
    const [closed, terms] = [new Map<string, Words[]>(), new Map<string, string[]>()];
    const file = <T>(map: Map<string, T[]>, key: string, value: T): void => {
      const known = map.get(key) ?? [];
      if (!known.includes(value)) map.set(key, [...known, value]);
    };
    for (const words of this.byKey.values()) {
      file(closed, toClosedKey(words.compound), words);
      for (const term of [words.compound, words.modifier, words.head]) file(terms, spellingKey(term), term);
    }
    for (const words of this.correctedByKey.values())
      if (!closed.has(toClosedKey(words.compound))) file(closed, toClosedKey(words.compound), words);
    return (this.index = { closed, terms });
  }
}
