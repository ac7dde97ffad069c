"use client";

import { type ReactNode, useState } from "react";
import type { Preview } from "@/lib/rating/preview";
import type { Farewell, RatingCalls } from "@/lib/rating/wire";
import { NO_STORE } from "./answer-store";
import { Questionnaire } from "./questionnaire";

/** The annotator's own page, with calls that never leave the browser. */
export function PreviewQuestionnaire(preview: Preview): ReactNode {
  const [calls] = useState(() => previewCalls(preview));
  return <Questionnaire study={preview.study} calls={calls} store={NO_STORE} isConnected resumeLink={null} />;
}

function previewCalls({ study, screens, correctOption }: Preview): RatingCalls {
  const end = async (ending: Farewell["ending"]): Promise<Farewell> => ({
    stage: "ended",
    ending,
    code: "PREVIEW",
    returnUrl: null,
  });
  const tried = new Set<number>();
  return {
    arrive: async () => ({ stage: "consent", secret: "" }),
    decline: () => end("declined"),
    join: async () => ({
      ...{ stage: "rating", secret: "", assignmentId: 0, session: 1, screens, answers: [] },
      needsComprehension: study.comprehension !== null,
      needsBackground: study.background.length > 0,
    }),
    comprehension: async ({ option }) =>
      option === correctOption
        ? { stage: "passed" }
        : tried.add(option).size < 2
          ? { stage: "retry" }
          : end("screened"),
    background: async () => {},
    save: async () => ({ stage: "stored", session: 1 }),
    finish: () => end("done"),
    withdraw: () => end("withdrawn"),
  };
}
