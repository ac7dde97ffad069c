import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { useSurroundings } from "./context";
import { Prose, Step } from "./step";

export function ConsentPage({
  onAgree,
  onDecline,
}: {
  onAgree: () => void;
  onDecline: () => void;
}): ReactNode {
  const { texts, isWaiting } = useSurroundings();
  return (
    <Step title={texts.title}>
      <Prose text={texts.consent} />
      <div className="flex flex-wrap gap-3">
        <Button tone="primary" size="large" disabled={isWaiting} onClick={onAgree}>
          {texts.agree}
        </Button>
        <Button size="large" disabled={isWaiting} onClick={onDecline}>
          {texts.decline}
        </Button>
      </div>
    </Step>
  );
}
