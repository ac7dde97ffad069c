import { type FormEvent, type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import type { Sitting } from "@/lib/rating/wire";
import { ChoiceField } from "./choice-field";
import { useSurroundings } from "./context";
import { Prose, Step } from "./step";

/** The comprehension check stands under the instructions, so that it tests reading and not memory. */
export function InstructionsPage({ sitting, onDone }: { sitting: Sitting; onDone: () => void }): ReactNode {
  const { texts, comprehension, calls, act, isWaiting } = useSurroundings();
  const [option, setOption] = useState<number | null>(null);
  const [complaint, setComplaint] = useState<string | null>(null);
  const check = sitting.needsComprehension ? comprehension : null;

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (!check) return onDone();
    if (option === null) return setComplaint(texts.unanswered);
    act(async () => {
      const result = await calls.comprehension({
        secret: sitting.secret,
        assignmentId: sitting.assignmentId,
        option,
      });
      if (result.stage === "ended") return result;
      if (result.stage === "passed") return onDone();
      setOption(null);
      setComplaint(texts.comprehensionRetry);
    });
  }

  return (
    <Step title={texts.instructionsTitle}>
      <Prose text={texts.instructions} />
      <form onSubmit={submit} className="flex flex-col gap-4">
        {check && (
          <>
            <h2 className="text-lg font-semibold">{texts.comprehensionTitle}</h2>
            <ChoiceField {...check} value={option} onChange={setOption} />
          </>
        )}
        {complaint && <Notice tone="danger">{complaint}</Notice>}
        <Button type="submit" tone="primary" size="large" disabled={isWaiting} className="self-start">
          {texts.start}
        </Button>
      </form>
    </Step>
  );
}
