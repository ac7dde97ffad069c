import type { ComponentProps, ReactNode } from "react";

interface Props {
  as?: "div" | "figcaption";
  title: string;
  subtitle?: string;
  children: ReactNode;
}

/** The title of a chart or a table, with quiet buttons beside it. */
export function Toolbar({ as: Tag = "div", title, subtitle, children }: Props): ReactNode {
  return (
    <Tag className="flex flex-wrap items-start justify-between gap-x-3">
      <div className="min-w-0 flex-1 basis-40 pt-0.5">
        <h3 className="text-sm font-semibold">{title}</h3>
        {subtitle && <p className="text-xs text-muted">{subtitle}</p>}
      </div>
      <div className="-mr-1.5 flex items-center text-xs text-muted">{children}</div>
    </Tag>
  );
}

export function ToolbarButton(props: ComponentProps<"button">): ReactNode {
  return (
    <button
      type="button"
      className="min-h-6 rounded-md px-1.5 font-medium text-accent hover:bg-accent-wash aria-pressed:bg-accent-wash"
      {...props}
    />
  );
}
