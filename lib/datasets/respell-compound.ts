import { LabError } from "@/lib/errors";
import type { Transaction } from "@/lib/platform/database";
import type { Term } from "@/lib/platform/generated/client";
import {
  type CompoundWords,
  pairFields,
  swapsRoles,
  WORD_FIELDS,
  type WordField,
} from "@/lib/semantics/correction-history";
import { toClosedKey } from "@/lib/semantics/search";
import { couldBePartOf, spellingKey, wordsOf } from "@/lib/semantics/spelling";
import { ROLES_IN_COMPOUND } from "@/lib/semantics/vocabulary";
import { quoted } from "@/lib/wording";
import { belongingsOf, inWords, unusedTerms, usesOf } from "./compound-uses";
import type { StoredCompound } from "./describe-compound";
import { copyTermData, mergeTerms } from "./merge-terms";

export function getWords({ term, modifier, head }: StoredCompound): CompoundWords {
  return { compound: term.text, modifier: modifier.text, head: head.text };
}

/**
 * Gives a locked compound new words. Each replaced term is renamed, merged into the term that has the new spelling,
 * or, if other compounds still use it, copied to that term. Returns sentences for the correction's log entry.
 */
export async function respellCompound(
  tx: Transaction,
  stored: StoredCompound,
  words: CompoundWords,
  isSameMeaning: boolean,
): Promise<string[]> {
  const { id, datasetId } = stored;
  const before = getWords(stored);
  await assertNoConflict(tx, stored, words);
  assertValidWords(words);

  const oldTerms = { compound: stored.term, modifier: stored.modifier, head: stored.head };
  const newTexts = WORD_FIELDS.map((field) => words[field]);
  const replacements = pairFields(before, words).filter(([field]) => !newTexts.includes(before[field]));
  const renamedIds: number[] = [];
  const findOrCreateTerm = async (field: WordField): Promise<Term> => {
    const text = words[field];
    const existing = await tx.term.findUnique({ where: { datasetId_text: { datasetId, text } } });
    if (existing) return existing;
    const oldField = replacements.find(([, newField]) => newField === field)?.[0];
    const old = oldField && oldTerms[oldField];
    if (!old || renamedIds.includes(old.id) || (await isShared(tx, old, id)))
      return tx.term.create({ data: { datasetId, text } });
    renamedIds.push(old.id);
    return tx.term.update({ where: { id: old.id }, data: { text } });
  };
  const newTerms = {
    compound: await findOrCreateTerm("compound"),
    modifier: await findOrCreateTerm("modifier"),
    head: await findOrCreateTerm("head"),
  };
  await tx.compound.update({
    where: { id },
    data: {
      key: spellingKey(words.compound),
      termId: newTerms.compound.id,
      modifierId: newTerms.modifier.id,
      headId: newTerms.head.id,
    },
  });

  const unusedIds = await unusedTerms(tx, [stored.termId, stored.modifierId, stored.headId]);
  // A term that remains in use after a new split, as `Bahn` does after `Bahnhof` + `Straße`, is another word.
  const transfers = replacements.filter(
    ([field]) => unusedIds.includes(oldTerms[field].id) || !movesBoundary(before, words),
  );
  const affectedIds = [...renamedIds, ...transfers.map(([field]) => oldTerms[field].id)];
  const dependents = [...(await usesOf(tx, id)), ...(await belongingsOf(tx, affectedIds))];
  if (dependents.length > 0 && !isSameMeaning) {
    throw new LabError(
      "conflict",
      `${inWords(dependents)} would stay with the new words. Confirm that they mean the same, or import the new words as another compound.`,
    );
  }

  const notes: string[] = [];
  for (const [index, [field, newField]] of transfers.entries()) {
    const [source, target] = [oldTerms[field], newTerms[newField]];
    if (source.id === target.id) continue;
    // A modifier that is also the head has two replacements, and must outlast the first.
    const isLastUse = transfers.findLastIndex(([other]) => oldTerms[other].id === source.id) === index;
    notes.push(
      ...(isLastUse && unusedIds.includes(source.id)
        ? await mergeTerms(tx, source, target)
        : await copyTermData(tx, source, target, { movesSweeps: field === "compound" })),
    );
  }
  return notes;
}

/** The rule that an import applies to a row; see `splitCompound` in lib/formats/kinds/words.ts. */
function assertValidWords(words: CompoundWords): void {
  const { compound, modifier, head } = words;
  const key = spellingKey(compound);
  if (key === "" || key === spellingKey(modifier) || key === spellingKey(head))
    throw new LabError("invalid", "A compound needs more than its modifier or its head.");
  for (const role of ROLES_IN_COMPOUND) {
    const part = words[role];
    if (spellingKey(part) === "" || !couldBePartOf(part, compound))
      throw new LabError("invalid", `The ${role} ${quoted(part)} is not a part of ${quoted(compound)}.`);
  }
  if (
    spellingKey(modifier) === spellingKey(head) &&
    !wordsOf(compound).every((word) => couldBePartOf(head, word))
  )
    throw new LabError(
      "invalid",
      `${quoted(head)} cannot be both the modifier and the head of ${quoted(compound)}.`,
    );
}

async function assertNoConflict(
  tx: Transaction,
  stored: StoredCompound,
  words: CompoundWords,
): Promise<void> {
  const { id, datasetId, term } = stored;
  const duplicate = await tx.compound.findFirst({
    where: { datasetId, key: spellingKey(words.compound), NOT: { id } },
    include: { term: true },
  });
  if (duplicate) {
    const duplicateUses = await usesOf(tx, id);
    const advice =
      duplicateUses.length === 0
        ? "delete it on its page."
        : `first remove its ${inWords(duplicateUses)} by undoing their import or deleting their study, gold or run, and then delete it on its page.`;
    throw new LabError(
      "conflict",
      `The dataset has ${quoted(duplicate.term.text)} already, and two compounds cannot be merged. If ${quoted(term.text)} is a duplicate, ${advice}`,
    );
  }

  // Judgements of a retired item count nowhere, so they do not depend on the roles.
  const uses = swapsRoles(getWords(stored), words) ? await usesOf(tx, id, { includeRetired: false }) : [];
  if (uses.length > 0) {
    throw new LabError(
      "conflict",
      `${quoted(term.text)} has ${inWords(uses)}. With the roles swapped, each score would be about the other word.`,
    );
  }
  if (await tx.job.findFirst({ where: { datasetId, status: "running" } }))
    throw new LabError("conflict", "A job is reading the old words. Try again when it has finished.");
}

/** True if both constituents of an unchanged compound are replaced, although both were spelt as in the compound. */
function movesBoundary(before: CompoundWords, after: CompoundWords): boolean {
  const key = toClosedKey(after.compound);
  return (
    key === toClosedKey(before.compound) &&
    ROLES_IN_COMPOUND.every(
      (role) =>
        toClosedKey(before[role]) !== toClosedKey(after[role]) && key.includes(toClosedKey(before[role])),
    )
  );
}

async function isShared(tx: Transaction, { id }: Term, compoundId: number): Promise<boolean> {
  const others = { NOT: { id: compoundId }, OR: [{ termId: id }, { modifierId: id }, { headId: id }] };
  return (await tx.compound.count({ where: others })) > 0;
}
