import { useEffect, useEffectEvent, useState } from "react";

export interface UnsavedChanges<Changes> {
  /** The form shows changes from an earlier visit. */
  isRestored: boolean;
  /** Replaces the stored changes. Null deletes them. */
  store: (changes: Changes | null) => void;
}

/**
 * Keeps a form's unsaved changes in the tab's session storage under `key`, and passes them to `onRestore` when the
 * form is mounted again. An in-app link or the Back button unmounts a form without a `beforeunload` event.
 */
export function useUnsavedChanges<Changes>(
  key: string,
  onRestore: (changes: Changes) => void,
): UnsavedChanges<Changes> {
  const storageKey = `unsaved ${key}`;
  const [isRestored, setIsRestored] = useState(false);
  const restore = useEffectEvent((json: string) => {
    onRestore(JSON.parse(json) as Changes);
    setIsRestored(true);
  });
  useEffect(() => {
    const json = sessionStorage.getItem(storageKey);
    // eslint-disable-next-line react-hooks/set-state-in-effect -- The server renders the form without the storage.
    if (json !== null) restore(json);
  }, [storageKey]);

  function store(changes: Changes | null): void {
    if (changes !== null) return sessionStorage.setItem(storageKey, JSON.stringify(changes));
    sessionStorage.removeItem(storageKey);
    setIsRestored(false);
  }
  return { isRestored, store };
}
