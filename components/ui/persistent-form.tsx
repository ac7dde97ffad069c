"use client";

import { type ComponentProps, type ReactNode, useRef } from "react";
import { Form } from "./form";
import { RestoredNotice } from "./restored-notice";
import { useUnsavedChanges } from "./use-unsaved-changes";

type TextField = HTMLInputElement | HTMLTextAreaElement;

const TEXT_TYPES = ["text", "url", "textarea"];

interface PersistentFieldsProps {
  storageKey: string;
  /** `clear` deletes the stored text, once it is saved or abandoned. */
  children: ReactNode | ((clear: () => void) => ReactNode);
}

/** Keeps the unsaved text of the named, uncontrolled fields inside it across navigation. Passwords are never kept. */
export function PersistentFields({ storageKey, children }: PersistentFieldsProps): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const listFields = (): TextField[] =>
    [...container.current!.querySelectorAll<TextField>("[name]")].filter(({ type }) =>
      TEXT_TYPES.includes(type),
    );
  const { isRestored, store } = useUnsavedChanges<Record<string, string>>(storageKey, (values) => {
    for (const field of listFields()) field.value = values[field.name] ?? field.value;
    container.current!.closest("details")?.setAttribute("open", "");
  });

  function storeChanges(): void {
    const changed = listFields().filter(({ value, defaultValue }) => value !== defaultValue);
    store(changed.length === 0 ? null : Object.fromEntries(changed.map(({ name, value }) => [name, value])));
  }
  function discard(): void {
    for (const field of listFields()) field.value = field.defaultValue;
    store(null);
  }
  return (
    <div ref={container} onInput={storeChanges} className="flex flex-col gap-3">
      {isRestored && <RestoredNotice onDiscard={discard} />}
      {typeof children === "function" ? children(() => store(null)) : children}
    </div>
  );
}

/** A `Form` whose text is kept across navigation until `onSubmit` succeeds. */
export function PersistentForm({
  storageKey,
  onSubmit,
  ...props
}: ComponentProps<typeof Form> & { storageKey: string }): ReactNode {
  return (
    <PersistentFields storageKey={storageKey}>
      {(clear) => (
        <Form
          {...props}
          onSubmit={async (values, form) => {
            const path = await onSubmit(values, form);
            clear();
            return path;
          }}
        />
      )}
    </PersistentFields>
  );
}
