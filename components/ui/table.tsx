import type { ReactNode } from "react";

/** Scrolls sideways by itself on a narrow screen. Give a cell of figures the class `number`. */
export function Table({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div role="group" aria-label={label} tabIndex={0} className="relative overflow-x-auto">
      <table aria-label={label} className="data-table">
        {children}
      </table>
    </div>
  );
}
