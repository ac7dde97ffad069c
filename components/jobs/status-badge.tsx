import type { ReactNode } from "react";
import { Badge, type Tint } from "@/components/ui/notice";
import type { ReportedStatus } from "@/lib/job-status";

const TINT_OF: Record<ReportedStatus, Tint> = {
  queued: "neutral",
  running: "accent",
  finished: "neutral",
  partial: "caution",
  failed: "danger",
  cancelled: "caution",
};

export function StatusBadge({ status }: { status: ReportedStatus }): ReactNode {
  return <Badge tone={TINT_OF[status]}>{status}</Badge>;
}
