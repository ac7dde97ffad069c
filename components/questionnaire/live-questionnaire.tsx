"use client";

import { type ReactNode, useState } from "react";
import { httpCalls } from "@/lib/rating/http-calls";
import type { PublicStudy } from "@/lib/rating/wire";
import { browserStore } from "./answer-store";
import { Questionnaire } from "./questionnaire";

export function LiveQuestionnaire({
  study,
  linkToken,
}: {
  study: PublicStudy;
  linkToken: string;
}): ReactNode {
  const [isConnected, setIsConnected] = useState(true);
  const [calls] = useState(() => httpCalls(`/api/rate/${linkToken}`, { onConnection: setIsConnected }));
  const [store] = useState(() => browserStore(linkToken));
  const resumeLink = (secret: string): string => `${location.origin}/rate/${linkToken}?key=${secret}`;
  return <Questionnaire {...{ study, calls, store, isConnected, resumeLink }} />;
}
