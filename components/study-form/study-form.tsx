"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Field, Input } from "@/components/ui/fields";
import { Card } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { RestoredNotice } from "@/components/ui/restored-notice";
import { useAction } from "@/components/ui/use-action";
import { useUnsavedChanges } from "@/components/ui/use-unsaved-changes";
import { useWarningBeforeLeaving } from "@/components/ui/use-warning-before-leaving";
import type { Setup } from "@/lib/studies/describe-setup";
import { planStudy } from "@/lib/studies/plan";
import type { Protocol } from "@/lib/studies/protocol";
import { applyDraftChanges, diffDraft, type Draft, type DraftChanges } from "./draft-changes";
import { ForecastSection } from "./forecast-section";
import { PlanFigures } from "./plan-figures";
import { DesignSection, PaySection, QuestionSection, RecruitmentSection } from "./protocol-sections";
import { BackgroundSection, filledIn, QualitySection } from "./quality-section";
import { DraftContext } from "./settings";
import { TextsSection } from "./texts-section";

interface Props {
  id: string;
  name: string;
  protocol: Protocol;
  /** After launch, only the texts can be amended. */
  isFrozen: boolean;
  setup: Setup;
}

export function StudyForm({ id, isFrozen, setup, ...stored }: Props): ReactNode {
  const [draft, setDraft] = useState(stored);
  const [saved, setSaved] = useState(stored);
  const { run, isBusy, error } = useAction();
  const form = useRef<HTMLFormElement>(null);
  const { name, protocol } = draft;
  const items = setup.available[protocol.includeSweeps ? "withSweeps" : "withoutSweeps"];
  const url = `/api/studies/${id}`;
  const router = useRouter();
  // The number fields are uncontrolled, so a restored or discarded draft mounts them again.
  const [fieldsKey, setFieldsKey] = useState(0);
  const unsaved = useUnsavedChanges<DraftChanges>(url, (changes) =>
    replaceDraft(applyDraftChanges(saved, changes, isFrozen)),
  );
  useWarningBeforeLeaving(draft !== saved);

  function replaceDraft(next: Draft): void {
    setDraft(next);
    setFieldsKey(fieldsKey + 1);
  }
  function editDraft(next: Draft): void {
    setDraft(next);
    unsaved.store(diffDraft(saved, next));
  }
  function discardChanges(): void {
    replaceDraft(saved);
    unsaved.store(null);
  }

  function saveAnd(next?: () => Promise<string>): void {
    if (!form.current!.reportValidity()) return;
    run(async () => {
      const { comprehension, background, texts } = protocol;
      if (isFrozen)
        await callApi("PATCH", `${url}/texts`, {
          texts: Object.fromEntries(
            Object.entries(texts).filter(([key, text]) => text !== saved.protocol.texts[key]),
          ),
        });
      else
        await callApi("PUT", url, {
          name,
          protocol: {
            ...protocol,
            comprehension: comprehension && filledIn(comprehension),
            background: background.map(filledIn),
          },
        });
      setSaved(draft);
      unsaved.store(null);
      // Otherwise the Back button would show the router's cached page, with the settings from before this save.
      if (next) router.refresh();
      return next?.();
    });
  }
  const launch = async (): Promise<string> => {
    await callApi("POST", `${url}/launch`);
    return `/studies/${id}`;
  };
  const change = (part: Partial<Protocol>): void => editDraft({ name, protocol: { ...protocol, ...part } });

  return (
    <DraftContext value={{ protocol, setup, change }}>
      <form
        ref={form}
        onSubmit={(event) => event.preventDefault()}
        className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_21rem]"
      >
        <fieldset key={fieldsKey} disabled={isBusy} className="flex min-w-0 flex-col gap-4">
          {unsaved.isRestored && <RestoredNotice onDiscard={discardChanges} />}
          <fieldset disabled={isFrozen} className="flex min-w-0 flex-col gap-4">
            <QuestionSection>
              <Field label="Name">
                <Input
                  required
                  maxLength={100}
                  value={name}
                  onChange={({ target }) => editDraft({ name: target.value, protocol })}
                />
              </Field>
            </QuestionSection>
            <DesignSection />
            {!isFrozen && <ForecastSection items={items} />}
            <RecruitmentSection />
            <PaySection />
            <QualitySection />
            <BackgroundSection />
          </fieldset>
          <TextsSection isFrozen={isFrozen} />
        </fieldset>
        <Card
          title="Plan"
          className="lg:sticky lg:top-4"
          description={
            isFrozen
              ? "The protocol is frozen. A change to a text is logged as an amendment."
              : "Launching freezes the protocol and its items, and gives you the link."
          }
        >
          <PlanFigures plan={planStudy(protocol, items)} />
          <div className="flex flex-wrap gap-2">
            <Button disabled={isBusy || draft === saved} onClick={() => saveAnd()}>
              {isFrozen ? "Amend texts" : draft === saved ? "Saved" : "Save"}
            </Button>
            {!isFrozen && (
              <>
                <Button disabled={isBusy} onClick={() => saveAnd(async () => `/preview/${id}`)}>
                  Preview
                </Button>
                <Button tone="primary" disabled={isBusy} onClick={() => saveAnd(launch)}>
                  Launch
                </Button>
              </>
            )}
          </div>
          {error && <Notice tone="danger">{error}</Notice>}
        </Card>
      </form>
    </DraftContext>
  );
}
