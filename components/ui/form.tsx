import clsx from "clsx";
import type { ReactNode } from "react";
import { Button, type ButtonLook } from "./button";
import { Notice } from "./notice";
import { useAction } from "./use-action";

interface Props extends ButtonLook {
  submitLabel: string;
  /** Gets the text fields by name. May return a path to go to. */
  onSubmit: (values: Record<string, string>, form: HTMLFormElement) => Promise<string | void>;
  /** The fields and the button on one line. */
  isInline?: boolean;
  children?: ReactNode;
}

export function Form({
  submitLabel,
  onSubmit,
  isInline,
  tone = "primary",
  size,
  children,
}: Props): ReactNode {
  const { run, isBusy, error } = useAction();
  return (
    <form
      // Never GET, which would put a password into the address.
      method="post"
      className={clsx("flex", isInline ? "flex-wrap items-end gap-2" : "flex-col gap-4")}
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        run(() => onSubmit(Object.fromEntries(new FormData(form)) as Record<string, string>, form));
      }}
    >
      {children}
      <Button
        type="submit"
        tone={tone}
        size={size}
        disabled={isBusy}
        className={clsx(!isInline && "self-start")}
      >
        {submitLabel}
      </Button>
      {error && (
        <div className="w-full">
          <Notice tone="danger">{error}</Notice>
        </div>
      )}
    </form>
  );
}
