import type { ReactNode } from "react";
import { Field, Textarea } from "@/components/ui/fields";
import { Card } from "@/components/ui/layout";
import { capitalise } from "@/lib/wording";
import { TextSetting, useDraft } from "./settings";

const titleOf = (name: string): string =>
  capitalise(name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));

export function TextsSection({ isFrozen }: { isFrozen: boolean }): ReactNode {
  const { protocol, setup, change } = useDraft();
  const { texts } = protocol;
  return (
    <Card
      title="Texts"
      description={`Everything that annotators read. Put your ethics board's wording and your contact details into the consent. Any text can use {minutes}, {pay}, {min} and {max}; those of the scales can also use ${setup.shownFields.map((field) => `{${field}}`).join(", ")}.`}
    >
      <fieldset disabled={isFrozen} className="sm:w-1/2">
        <TextSetting
          name="language"
          label="Language of the texts"
          hint="Such as en, de or pt-BR. Screen readers go by it."
        />
      </fieldset>
      {Object.entries(setup.textGroups).map(([group, names], index) => (
        <details key={group} open={index === 0} className="border-t border-line pt-3">
          <summary className="text-sm leading-6 font-medium">{group}</summary>
          <div className="mt-3 flex flex-col gap-3">
            {names.map((name) => (
              <Field key={name} label={titleOf(name)}>
                <Textarea
                  rows={Math.ceil(texts[name]!.length / 80) + texts[name]!.split("\n").length - 1}
                  value={texts[name]}
                  onChange={({ target }) => change({ texts: { ...texts, [name]: target.value } })}
                />
              </Field>
            ))}
          </div>
        </details>
      ))}
    </Card>
  );
}
