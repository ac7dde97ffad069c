import type { ReactNode } from "react";
import { Badge, type Tint } from "@/components/ui/notice";
import { type Standing, STANDINGS } from "@/lib/review/standing";

const TINT_OF: Partial<Record<Standing, Tint>> = { accepted: "accent", late: "accent", excluded: "danger" };

export function StandingBadge({ standing }: { standing: Standing }): ReactNode {
  return <Badge tone={TINT_OF[standing]}>{STANDINGS[standing]}</Badge>;
}
