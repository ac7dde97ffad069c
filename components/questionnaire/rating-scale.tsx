import { type ReactNode, useId } from "react";
import type { ScreenView } from "@/lib/rating/wire";
import { useSurroundings } from "./context";

type Props = ScreenView["scales"][number] & {
  /** Null until the annotator chooses: there is no default. */
  value: number | null;
  isDisabled: boolean;
  onChange: (point: number) => void;
};

export function RatingScale({ prompt, low, high, value, isDisabled, onChange }: Props): ReactNode {
  const { min, max } = useSurroundings().scale;
  const name = useId();
  const points = Array.from({ length: max - min + 1 }, (_, step) => min + step);
  const endOf = (point: number): string | undefined =>
    low && point === min ? `${name}-low` : high && point === max ? `${name}-high` : undefined;
  return (
    <fieldset data-scale disabled={isDisabled} className="min-w-0 disabled:opacity-50">
      <legend className="mb-2 font-medium">{prompt}</legend>
      <div className="flex gap-1 sm:gap-2">
        {points.map((point) => (
          <label
            key={point}
            className="relative grid h-12 min-w-0 flex-1 place-items-center text-lg font-medium tabular-nums has-checked:text-on-accent"
          >
            <input
              type="radio"
              name={name}
              checked={value === point}
              onChange={() => onChange(point)}
              aria-describedby={endOf(point)}
              className="absolute inset-0 size-full cursor-pointer appearance-none rounded-lg border border-edge bg-surface checked:border-accent checked:bg-accent not-checked:hover:bg-accent-wash forced-colors:checked:border-4"
            />
            <span className="pointer-events-none relative">{point}</span>
          </label>
        ))}
      </div>
      {low && (
        <div className="mt-1.5 grid grid-cols-2 gap-6 text-sm text-muted">
          <span id={`${name}-low`}>{low}</span>
          <span id={`${name}-high`} className="text-right">
            {high}
          </span>
        </div>
      )}
    </fieldset>
  );
}
