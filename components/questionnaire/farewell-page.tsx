import { type ReactNode, useEffect } from "react";
import { Button, buttonStyle } from "@/components/ui/button";
import type { Farewell, Ticket } from "@/lib/rating/wire";
import { useSurroundings } from "./context";
import { HelpPanel } from "./help-panel";
import { Prose, Step } from "./step";

const ASK_AGAIN_MS = 15_000;

export function FarewellPage({
  farewell,
  onAnother,
}: {
  farewell: Farewell;
  onAnother: (ticket: Ticket) => void;
}): ReactNode {
  const { texts, store, arrive, isWaiting } = useSurroundings();
  const { ending, code, earlierCodes = [], returnUrl, ticket, mayRepeat } = farewell;

  useEffect(() => void (ticket && store.clear(ticket.assignmentId)), [ticket, store]);
  useEffect(() => {
    if (ending !== "busy" || isWaiting) return;
    const timer = setTimeout(arrive, ASK_AGAIN_MS);
    return () => clearTimeout(timer);
  }, [ending, isWaiting, arrive]);

  return (
    <Step title={texts[`${ending}Title`]}>
      <Prose text={texts[`${ending}Body`]} />
      <dl className="rounded-lg border border-line bg-surface p-4">
        <dt className="text-sm text-muted">{texts.code}</dt>
        {[code, ...earlierCodes].map((shown) => (
          <dd key={shown} className="font-mono text-3xl font-semibold tracking-widest select-all">
            {shown}
          </dd>
        ))}
      </dl>
      <div className="flex flex-wrap gap-3 empty:hidden">
        {returnUrl && (
          <a
            href={returnUrl}
            className={buttonStyle({ tone: ending === "busy" ? "plain" : "primary", size: "large" })}
          >
            {texts.returnToPanel}
          </a>
        )}
        {ending === "busy" && (
          <Button size="large" onClick={arrive}>
            {texts.retry}
          </Button>
        )}
        {ticket && mayRepeat && (
          <Button size="large" onClick={() => onAnother(ticket)}>
            {texts.another}
          </Button>
        )}
      </div>
      {ticket && <HelpPanel ticket={ticket} showsInstructions={false} />}
    </Step>
  );
}
