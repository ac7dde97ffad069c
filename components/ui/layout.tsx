import clsx from "clsx";
import type { ReactNode } from "react";

interface Headed {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
}

/** Also names the browser's tab. */
export function PageHeader({
  title,
  description,
  actions,
  above,
  beside,
}: Headed & { above?: ReactNode; beside?: ReactNode }): ReactNode {
  return (
    <header className="flex flex-wrap items-end justify-between gap-4">
      <title>{`${title} · Compound Lab`}</title>
      <div className="min-w-0">
        {above && <p className="mb-1 text-sm text-muted">{above}</p>}
        <div className="flex flex-wrap items-center gap-x-3">
          <h1 className="min-w-0 font-serif text-3xl font-semibold tracking-tight">{title}</h1>
          {beside}
        </div>
        {description && <p className="mt-1 text-sm text-muted">{description}</p>}
      </div>
      {actions && <div className="flex flex-wrap items-start gap-2">{actions}</div>}
    </header>
  );
}

export function Card({
  title,
  description,
  actions,
  className,
  children,
}: Headed & { className?: string; children?: ReactNode }): ReactNode {
  return (
    <section
      aria-label={title}
      className={clsx("flex min-w-0 flex-col gap-4 rounded-xl border border-line bg-surface p-5", className)}
    >
      <div className="flex flex-wrap items-start justify-between gap-3">
        <div className="min-w-0 flex-1 basis-48">
          <h2 className="font-semibold">{title}</h2>
          {description && <p className="mt-0.5 max-w-3xl text-sm text-muted">{description}</p>}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}

export function EmptyState({
  title,
  actions,
  children,
}: Pick<Headed, "title" | "actions"> & { children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-col items-center gap-2 rounded-xl border border-dashed border-edge/60 px-6 py-12 text-center">
      <h2 className="font-semibold">{title}</h2>
      <p className="max-w-lg text-sm text-muted">{children}</p>
      {actions && <div className="mt-2 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}

export function Figures({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  return (
    <dl className={clsx("grid gap-x-6 gap-y-4", className ?? "grid-cols-2 md:grid-cols-4")}>{children}</dl>
  );
}

export function Figure({
  label,
  note,
  children,
}: {
  label: string;
  note?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="min-w-0">
      <dt className="text-xs text-muted">{label}</dt>
      <dd className="text-2xl font-semibold tabular-nums">{children}</dd>
      {note && <dd className="text-xs text-muted">{note}</dd>}
    </div>
  );
}

/** A page of its own for one short form or message. */
export function Narrow({ title, description, children }: Headed & { children?: ReactNode }): ReactNode {
  return (
    <main className="mx-auto flex max-w-sm flex-col gap-6 px-4 py-16 sm:py-24">
      <PageHeader title={title} above="Compound Lab" description={description} />
      {children}
    </main>
  );
}
