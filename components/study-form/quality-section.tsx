import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox, Field, Input, Select, Textarea } from "@/components/ui/fields";
import { Card } from "@/components/ui/layout";
import type { ChoiceQuestion } from "@/lib/rating/wire";
import { NumberSetting, SettingsGrid, useDraft } from "./settings";

const BLANK: ChoiceQuestion = { prompt: "", options: [] };
const MOST_BACKGROUND_QUESTIONS = 8;

export function QualitySection(): ReactNode {
  const { protocol, change } = useDraft();
  const { comprehension } = protocol;
  return (
    <Card
      title="Checks"
      description="Failed attention checks keep a questionnaire out of the gold and reopen its place. They never withhold pay."
    >
      <SettingsGrid>
        <NumberSetting name="checksPerQuestionnaire" label="Attention checks" max={20} />
        <NumberSetting name="failedChecksAllowed" label="Failed checks allowed" max={20} />
      </SettingsGrid>
      <Checkbox
        label="Ask a comprehension question"
        hint="It stands under the instructions and allows two tries."
        checked={comprehension !== null}
        onChange={({ target }) => change({ comprehension: target.checked ? { ...BLANK, correct: 0 } : null })}
      />
      {comprehension && (
        <SettingsGrid>
          <QuestionFields
            label="Comprehension question"
            question={comprehension}
            onChange={(question) => change({ comprehension: { ...comprehension, ...question } })}
          />
          <Field label="Correct option">
            <Select
              value={comprehension.correct}
              onChange={({ target }) =>
                change({ comprehension: { ...comprehension, correct: Number(target.value) } })
              }
            >
              {filledIn(comprehension).options.map((option, index) => (
                <option key={index} value={index}>
                  {option}
                </option>
              ))}
            </Select>
          </Field>
        </SettingsGrid>
      )}
    </Card>
  );
}

export function BackgroundSection(): ReactNode {
  const { protocol, change } = useDraft();
  const { background } = protocol;
  const addButton = (
    <Button
      disabled={background.length >= MOST_BACKGROUND_QUESTIONS}
      onClick={() => change({ background: [...background, BLANK] })}
    >
      Add a question
    </Button>
  );
  return (
    <Card
      title="Background questions"
      description="Asked once, before the items. Nobody has to answer them."
      actions={addButton}
    >
      {background.map((question, index) => (
        <SettingsGrid key={index}>
          <QuestionFields
            label={`Background question ${index + 1}`}
            question={question}
            onChange={(edited) => change({ background: background.with(index, edited) })}
          />
          <Button
            size="small"
            className="justify-self-start"
            onClick={() => change({ background: background.toSpliced(index, 1) })}
          >
            Remove question {index + 1}
          </Button>
        </SettingsGrid>
      ))}
    </Card>
  );
}

/** Blank lines are fine while typing, and are no options. */
export function filledIn<Question extends ChoiceQuestion>(question: Question): Question {
  return { ...question, options: question.options.filter((option) => option.trim() !== "") };
}

function QuestionFields({
  label,
  question,
  onChange,
}: {
  label: string;
  question: ChoiceQuestion;
  onChange: (question: ChoiceQuestion) => void;
}): ReactNode {
  return (
    <>
      <Field label={label}>
        <Input
          required
          value={question.prompt}
          onChange={({ target }) => onChange({ ...question, prompt: target.value })}
        />
      </Field>
      <Field label="Its options, one a line" className="sm:row-span-2">
        <Textarea
          required
          className="min-h-24"
          value={question.options.join("\n")}
          onChange={({ target }) => onChange({ ...question, options: target.value.split("\n") })}
        />
      </Field>
    </>
  );
}
