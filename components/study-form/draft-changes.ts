import type { Protocol } from "@/lib/studies/protocol";

export interface Draft {
  name: string;
  protocol: Protocol;
}

/** Only what differs, so that restoring it does not undo what another member has saved since. */
export interface DraftChanges {
  name?: string;
  settings: Partial<Protocol>;
  texts: Record<string, string>;
}

/** Null if `draft` equals `saved`. A setting with an emptied number field is left out, since JSON has no NaN. */
export function diffDraft(saved: Draft, draft: Draft): DraftChanges | null {
  const { texts, ...settings } = draft.protocol;
  const changes = {
    name: draft.name === saved.name ? undefined : draft.name,
    settings: pickChanged(saved.protocol, settings),
    texts: pickChanged(saved.protocol.texts, texts) as DraftChanges["texts"],
  };
  const isEmpty =
    changes.name === undefined && Object.keys({ ...changes.settings, ...changes.texts }).length === 0;
  return isEmpty ? null : changes;
}

/** With `isFrozen`, as after a launch from another tab, only the texts apply. */
export function applyDraftChanges(saved: Draft, changes: DraftChanges, isFrozen: boolean): Draft {
  const texts = { ...saved.protocol.texts, ...changes.texts };
  if (isFrozen) return { ...saved, protocol: { ...saved.protocol, texts } };
  return { name: changes.name ?? saved.name, protocol: { ...saved.protocol, ...changes.settings, texts } };
}

function pickChanged<Values extends object>(before: Values, after: Values): Partial<Values> {
  return Object.fromEntries(
    Object.entries(after).filter(
      ([key, value]) =>
        !containsNaN(value) && JSON.stringify(value) !== JSON.stringify(before[key as keyof Values]),
    ),
  ) as Partial<Values>;
}

function containsNaN(value: unknown): boolean {
  return typeof value === "object" && value !== null
    ? Object.values(value).some(containsNaN)
    : Number.isNaN(value);
}
