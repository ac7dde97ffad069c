import type { ReactNode } from "react";
import { Button } from "./button";
import { Notice } from "./notice";

export function RestoredNotice({ onDiscard }: { onDiscard: () => void }): ReactNode {
  return (
    <Notice
      tone="caution"
      action={
        <Button size="small" onClick={onDiscard}>
          Discard them
        </Button>
      }
    >
      Your unsaved changes were restored.
    </Notice>
  );
}
