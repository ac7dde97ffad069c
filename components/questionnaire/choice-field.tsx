import { type ReactNode, useId } from "react";
import type { ChoiceQuestion } from "@/lib/rating/wire";

interface Props extends ChoiceQuestion {
  value: number | null;
  onChange: (option: number) => void;
}

export function ChoiceField({ prompt, options, value, onChange }: Props): ReactNode {
  const name = useId();
  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="mb-2 font-medium">{prompt}</legend>
      {options.map((option, index) => (
        <label
          key={index}
          className="flex min-h-11 cursor-pointer items-center gap-3 rounded-lg border border-line bg-surface px-3 py-2 has-checked:border-accent has-checked:bg-accent-wash"
        >
          <input
            type="radio"
            name={name}
            checked={value === index}
            onChange={() => onChange(index)}
            className="size-5 shrink-0"
          />
          <span className="min-w-0">{option}</span>
        </label>
      ))}
    </fieldset>
  );
}
