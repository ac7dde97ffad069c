import { type ReactNode, useId, useState } from "react";
import { Input } from "@/components/ui/fields";
import type { Question } from "@/lib/formats/survey-tools/question-headers";
import { COMPOUND_ASPECTS } from "@/lib/semantics/vocabulary";

interface Props {
  columnName: string;
  /** As read from the header, or as the user last gave it. */
  question: Question | undefined;
  onChange: (question: Question) => void;
}

/** Inputs for the compound and the word that a survey column is about. */
export function QuestionMapping({ columnName, question, onChange }: Props): ReactNode {
  const listId = useId();
  const [draft, setDraft] = useState<Partial<Question>>({});
  const { compound = "", target = "" } = { ...question, ...draft };
  const words = compound.trim().split(/\s+/);

  function commitDraft(): void {
    const next = { compound: compound.trim(), target: target.trim() };
    const isChanged = next.compound !== question?.compound || next.target !== question.target;
    if (isChanged && next.compound !== "" && next.target !== "") onChange(next);
  }

  return (
    <div
      className="mt-1 flex max-w-56 flex-col gap-1"
      onBlur={({ currentTarget, relatedTarget }) => currentTarget.contains(relatedTarget) || commitDraft()}
      onKeyDown={({ key }) => key === "Enter" && commitDraft()}
    >
      <Input
        aria-label={`Compound of ${columnName}`}
        placeholder="Compound"
        value={compound}
        onChange={(event) => setDraft({ ...draft, compound: event.target.value })}
      />
      <Input
        aria-label={`Rated word of ${columnName}`}
        placeholder="Rated word"
        list={listId}
        value={target}
        onChange={(event) => setDraft({ ...draft, target: event.target.value })}
      />
      <datalist id={listId}>
        {[...new Set([...(words.length > 1 ? words : []), ...COMPOUND_ASPECTS])].map((option) => (
          <option key={option} value={option} />
        ))}
      </datalist>
    </div>
  );
}
