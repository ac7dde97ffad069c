import { type ReactNode, useEffect, useState, useSyncExternalStore } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { useWarningBeforeLeaving } from "@/components/ui/use-warning-before-leaving";
import { type Farewell, isComplete, type Sitting } from "@/lib/rating/wire";
import { fillText } from "@/lib/studies/placeholders";
import { AnswerQueue } from "./answer-queue";
import { BackgroundPage } from "./background-page";
import { useSurroundings } from "./context";
import { HelpPanel } from "./help-panel";
import { InstructionsPage } from "./instructions-page";
import { ItemPage } from "./item-page";
import { usePreloadedPictures } from "./picture";
import { Step } from "./step";

type Page = "instructions" | "background" | number;

/** Everything between consent and the code. Going from item to item never waits for the server. */
export function SittingPages({
  sitting,
  onEnd,
}: {
  sitting: Sitting;
  onEnd: (farewell: Farewell) => void;
}): ReactNode {
  const { texts, calls, store, act, arrive, isConnected, isWaiting } = useSurroundings();
  const { secret, assignmentId } = sitting;
  const ticket = { secret, assignmentId };
  const [queue] = useState(() => new AnswerQueue(sitting, calls, store));
  const { screens, answers, unsent, isOutranked, hasFailed, isUnknown, farewell } = useSyncExternalStore(
    queue.subscribe,
    queue.getState,
  );
  const firstOpen = screens.findIndex((_, position) => !isComplete(answers.get(position)));
  const resumeAt = firstOpen < 0 ? screens.length - 1 : firstOpen;
  const [page, setPage] = useState<Page>(
    answers.size === 0 || sitting.needsComprehension ? "instructions" : resumeAt,
  );

  usePreloadedPictures(screens);
  useWarningBeforeLeaving(unsent > 0);
  useEffect(() => void queue.flush(), [queue]);
  useEffect(() => void (farewell && onEnd(farewell)), [farewell, onEnd]);

  function finish(): void {
    act(async () => {
      await queue.flush();
      if (queue.getState().unsent === 0) return calls.finish(ticket);
    });
  }

  if (isOutranked) {
    return (
      <Step title={texts.title}>
        <p>{texts.elsewhere}</p>
        <Button tone="primary" size="large" onClick={arrive} disabled={isWaiting} className="self-start">
          {texts.continueHere}
        </Button>
      </Step>
    );
  }
  return (
    <>
      {page === "instructions" && (
        <InstructionsPage
          sitting={sitting}
          onDone={() => setPage(sitting.needsBackground ? "background" : resumeAt)}
        />
      )}
      {page === "background" && <BackgroundPage ticket={ticket} onDone={() => setPage(resumeAt)} />}
      {typeof page === "number" && (
        <>
          <div>
            <div className="mb-1.5 flex justify-between gap-4 text-sm text-muted tabular-nums">
              <label htmlFor="progress">
                {fillText(texts.progress, { number: page + 1, total: screens.length })}
              </label>
              <span>{answers.size > 0 && (unsent > 0 ? texts.saving : texts.saved)}</span>
            </div>
            <progress id="progress" value={page} max={screens.length} />
          </div>
          <ItemPage
            key={page}
            screen={screens[page]!}
            answer={queue.answerAt(page)}
            isLast={page === screens.length - 1}
            onChange={(change, milliseconds) => queue.record(page, change, milliseconds)}
            onBack={page > 0 ? () => setPage(page - 1) : undefined}
            onNext={page < screens.length - 1 ? () => setPage(page + 1) : finish}
          />
        </>
      )}
      <div role="status">{!isConnected && !isWaiting && <Notice tone="caution">{texts.offline}</Notice>}</div>
      {hasFailed && (
        <Notice
          tone="danger"
          action={<Button onClick={isUnknown ? arrive : () => void queue.flush()}>{texts.retry}</Button>}
        >
          {texts.failed}
        </Notice>
      )}
      <HelpPanel ticket={ticket} showsInstructions={page !== "instructions"} />
    </>
  );
}
