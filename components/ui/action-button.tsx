"use client";

import type { ReactNode } from "react";
import { Button, type ButtonLook } from "./button";
import { callApi, type Method } from "./call-api";
import { Notice } from "./notice";
import { useAction } from "./use-action";

interface Props extends ButtonLook {
  url: string;
  method?: Method;
  body?: object;
  /** Asked first, for what cannot be undone. */
  question?: string;
  /** Answers a GET with `{ question }`, for a confirmation that names the dependants at the time of the click. */
  questionUrl?: string;
  /** Where to go afterwards. `:id` stands for the id in the answer. */
  goTo?: string;
  children: ReactNode;
}

export function ActionButton({
  url,
  method = "POST",
  body,
  question,
  questionUrl,
  goTo,
  children,
  ...look
}: Props): ReactNode {
  const { run, isBusy, error } = useAction();
  function click(): void {
    run(async () => {
      const confirmation = questionUrl
        ? (await callApi<{ question: string }>("GET", questionUrl)).question
        : question;
      if (confirmation && !confirm(confirmation)) return;
      const { id = "" } = await callApi<{ id?: string }>(method, url, body);
      return goTo?.replace(":id", id);
    });
  }
  return (
    <div className="inline-flex flex-col items-start gap-2">
      <Button {...look} disabled={isBusy} onClick={click}>
        {children}
      </Button>
      {error && <Notice tone="danger">{error}</Notice>}
    </div>
  );
}
