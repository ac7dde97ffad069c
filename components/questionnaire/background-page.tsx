import { type FormEvent, type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import type { Ticket } from "@/lib/rating/wire";
import { ChoiceField } from "./choice-field";
import { useSurroundings } from "./context";
import { Prose, Step } from "./step";

export function BackgroundPage({ ticket, onDone }: { ticket: Ticket; onDone: () => void }): ReactNode {
  const { texts, background, calls, act, isWaiting } = useSurroundings();
  const [options, setOptions] = useState<(number | null)[]>(background.map(() => null));

  function submit(event: FormEvent): void {
    event.preventDefault();
    act(() => calls.background({ ...ticket, options }).then(onDone));
  }

  return (
    <Step title={texts.backgroundTitle}>
      <Prose text={texts.backgroundIntro} />
      <form onSubmit={submit} className="flex flex-col gap-6">
        {background.map((question, index) => (
          <ChoiceField
            key={index}
            prompt={question.prompt}
            options={[...question.options, texts.noAnswer]}
            value={options[index]!}
            onChange={(option) => setOptions(options.map((old, place) => (place === index ? option : old)))}
          />
        ))}
        <Button type="submit" tone="primary" size="large" disabled={isWaiting} className="self-start">
          {texts.next}
        </Button>
      </form>
    </Step>
  );
}
