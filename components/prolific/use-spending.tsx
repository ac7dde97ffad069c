import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Notice } from "@/components/ui/notice";
import { type Action, useAction } from "@/components/ui/use-action";
import type { Quote } from "@/lib/recruitment/prolific/quote";
import { formatMoney } from "@/lib/studies/plan";

interface Offer {
  url: string;
  body?: object;
  /** What the second button says before the amount. */
  verb: string;
  /** Shown afterwards. */
  outcome: string;
}

interface Spending {
  /** Asks `url`/quote for the amount. Only a click on that amount posts to `url`. */
  offer: (offer: Offer) => void;
  /** For an action beside them that spends nothing. Its result is shown as the outcome. */
  perform: (work: () => Promise<string>) => void;
  isBusy: Action["isBusy"];
  /** The amount to confirm, the outcome or the error. */
  panel: ReactNode;
}

/** A quote is hidden once `subject` changes, so that a click never pays for an earlier selection. */
export function useSpending(subject = ""): Spending {
  const { run, isBusy, error } = useAction();
  const [pending, setPending] = useState<(Offer & { quote: Quote; subject: string }) | null>(null);
  const [outcome, setOutcome] = useState("");

  const perform: Spending["perform"] = (work) => {
    setPending(null);
    setOutcome("");
    run(async () => setOutcome(await work()));
  };
  const offer: Spending["offer"] = (offered) =>
    perform(async () => {
      const quote = await callApi<Quote>("POST", `${offered.url}/quote`, offered.body);
      setPending({ ...offered, quote, subject });
      return "";
    });
  const confirm = ({ url, body, quote: { id, total }, outcome }: Offer & { quote: Quote }): void =>
    perform(async () => {
      await callApi("POST", url, { ...body, id, total });
      return outcome;
    });

  const amount = pending && formatMoney(pending.quote.total, pending.quote.currency);
  const panel = (
    <>
      <div role="status" className="text-sm text-muted empty:hidden">
        {outcome}
        {pending?.subject === subject && (
          <Notice
            tone="accent"
            action={
              <div className="flex flex-wrap gap-1.5">
                <Button tone="primary" disabled={isBusy} onClick={() => confirm(pending)}>
                  {pending.verb} {amount}
                </Button>
                <Button onClick={() => setPending(null)}>Cancel</Button>
              </div>
            }
          >
            {pending.quote.summary} With Prolific’s fees and VAT, that is <strong>{amount}</strong>.
          </Notice>
        )}
      </div>
      {error && <Notice tone="danger">{error}</Notice>}
    </>
  );
  return { offer, perform, isBusy, panel };
}
