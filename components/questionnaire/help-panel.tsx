import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/fields";
import type { Ticket } from "@/lib/rating/wire";
import { useSurroundings } from "./context";
import { Prose } from "./step";

export function HelpPanel({
  ticket,
  showsInstructions,
}: {
  ticket: Ticket;
  showsInstructions: boolean;
}): ReactNode {
  const { texts, resumeLink } = useSurroundings();
  return (
    <details className="border-t border-line pt-2 text-sm">
      <summary className="py-2 text-muted">{texts.more}</summary>
      <div className="mt-2 flex flex-col gap-5">
        {showsInstructions && <Prose text={texts.instructions} />}
        {resumeLink && (
          <Field label={texts.otherDevice}>
            <Input readOnly value={resumeLink(ticket.secret)} onFocus={({ target }) => target.select()} />
          </Field>
        )}
        <Withdrawal ticket={ticket} />
      </div>
    </details>
  );
}

function Withdrawal({ ticket }: { ticket: Ticket }): ReactNode {
  const { texts, calls, store, act, isWaiting } = useSurroundings();
  const [isAsking, setIsAsking] = useState(false);
  const withdraw = (): void =>
    act(async () => {
      const farewell = await calls.withdraw(ticket);
      store.clear(ticket.assignmentId);
      return farewell;
    });
  return (
    <div className="flex flex-wrap items-center gap-2">
      <p role="status" className="w-full empty:hidden">
        {isAsking && texts.withdrawQuestion}
      </p>
      {/* One button for both, so that the focus stays and a double click deletes nothing. */}
      <Button onClick={() => setIsAsking(!isAsking)}>{isAsking ? texts.cancel : texts.withdraw}</Button>
      {isAsking && (
        <Button tone="danger" disabled={isWaiting} onClick={withdraw}>
          {texts.withdrawConfirm}
        </Button>
      )}
    </div>
  );
}
