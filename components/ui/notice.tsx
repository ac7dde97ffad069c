import clsx from "clsx";
import type { ReactNode } from "react";

export const TINTS = {
  neutral: "bg-sunken text-muted",
  accent: "bg-accent-wash text-accent",
  caution: "bg-caution-wash text-caution",
  danger: "bg-danger-wash text-danger",
};

export type Tint = keyof typeof TINTS;

export function Notice({
  tone,
  action,
  children,
}: {
  tone: Tint;
  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div
      role={tone === "danger" ? "alert" : undefined}
      className={clsx(
        "flex flex-wrap items-center justify-between gap-3 rounded-lg px-3.5 py-2.5 text-sm",
        TINTS[tone],
      )}
    >
      <div className="min-w-0 whitespace-pre-line">{children}</div>
      {action}
    </div>
  );
}

export function Badge({ tone = "neutral", children }: { tone?: Tint; children: ReactNode }): ReactNode {
  return (
    <span
      className={clsx(
        "inline-block rounded-md px-1.5 py-0.5 align-middle font-sans text-xs font-medium",
        TINTS[tone],
      )}
    >
      {children}
    </span>
  );
}
