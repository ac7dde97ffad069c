"use client";

import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { plural } from "@/lib/wording";
import { useSpending } from "./use-spending";

export function BuyPlaces({
  studyId,
  count,
  isDraft,
}: {
  studyId: string;
  count: number;
  isDraft: boolean;
}): ReactNode {
  const { offer, isBusy, panel } = useSpending();
  const url = `/api/studies/${studyId}/prolific/places`;
  const verb = isDraft ? "Publish for" : "Add for";
  return (
    <>
      <Button
        tone="primary"
        className="self-start"
        disabled={isBusy}
        onClick={() => offer({ url, verb, outcome: "" })}
      >
        {isDraft ? "Publish…" : `Add ${plural(count, "place")}…`}
      </Button>
      {panel}
    </>
  );
}
