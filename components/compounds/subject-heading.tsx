import type { ReactNode } from "react";

/** Names the compound or family that a page within a dataset is about. */
export function SubjectHeading({
  title,
  language,
  children,
}: {
  title: string;
  language: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div>
      <h2 lang={language} className="font-serif text-2xl font-semibold">
        {title}
      </h2>
      <p className="mt-1 text-sm text-muted">{children}</p>
    </div>
  );
}
