import type { ReactNode } from "react";
import { Badge } from "@/components/ui/notice";
import type { Study } from "@/lib/studies/find-study";
import { capitalise } from "@/lib/wording";

export function StudyBadges({ status, source }: Pick<Study, "status" | "source">): ReactNode {
  return (
    <span className="inline-flex flex-wrap gap-1.5">
      <Badge tone={status === "open" ? "accent" : "neutral"}>
        {source === "imported" ? "Imported" : capitalise(status)}
      </Badge>
      {source === "simulated" && <Badge tone="caution">Simulated raters</Badge>}
    </span>
  );
}
