import { createContext, type ReactNode, useContext } from "react";
import { Checkbox, Field, Input, Select } from "@/components/ui/fields";
import type { Setup } from "@/lib/studies/describe-setup";
import type { Protocol } from "@/lib/studies/protocol";

interface Draft {
  protocol: Protocol;
  setup: Setup;
  change: (part: Partial<Protocol>) => void;
}

export const DraftContext = createContext<Draft | null>(null);

export function useDraft(): Draft {
  return useContext(DraftContext)!;
}

type NameOf<Value> = {
  [Name in keyof Protocol]: Protocol[Name] extends Value ? Name : never;
}[keyof Protocol];

interface Labelled<Value> {
  name: NameOf<Value>;
  label: string;
  hint?: string;
}

interface Range {
  min?: number;
  max?: number;
  step?: "any";
}

export function NumberSetting({
  name,
  label,
  hint,
  min = 0,
  isOptional,
  ...range
}: Labelled<number | null> & Range & { isOptional?: boolean }): ReactNode {
  const { protocol, change } = useDraft();
  return (
    <Field label={label} hint={hint}>
      <Input
        type="number"
        min={min}
        {...range}
        required={!isOptional}
        defaultValue={protocol[name] ?? ""}
        onChange={({ target }) =>
          change({ [name]: isOptional && target.value === "" ? null : target.valueAsNumber })
        }
      />
    </Field>
  );
}

export function TextSetting({ name, label, hint }: Labelled<string>): ReactNode {
  const { protocol, change } = useDraft();
  return (
    <Field label={label} hint={hint}>
      <Input value={protocol[name]} onChange={({ target }) => change({ [name]: target.value })} />
    </Field>
  );
}

export function ChoiceSetting({
  name,
  label,
  hint,
  choices,
}: Labelled<string> & { choices: Record<string, string> }): ReactNode {
  const { protocol, change } = useDraft();
  return (
    <Field label={label} hint={hint}>
      <Select value={protocol[name]} onChange={({ target }) => change({ [name]: target.value })}>
        {Object.entries(choices).map(([value, title]) => (
          <option key={value} value={value}>
            {title}
          </option>
        ))}
      </Select>
    </Field>
  );
}

export function SwitchSetting({ name, label, hint }: Labelled<boolean>): ReactNode {
  const { protocol, change } = useDraft();
  return (
    <Checkbox
      label={label}
      hint={hint}
      checked={protocol[name]}
      onChange={({ target }) => change({ [name]: target.checked })}
    />
  );
}

export function SettingsGrid({ children }: { children: ReactNode }): ReactNode {
  return <div className="grid gap-4 sm:grid-cols-2">{children}</div>;
}
