"use client";

import clsx from "clsx";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";

export function Tabs({ label, tabs }: { label: string; tabs: { href: string; title: string }[] }): ReactNode {
  const path = usePathname();
  const current = tabs.findLast(({ href }) => path.startsWith(href));
  return (
    <nav aria-label={label} className="flex gap-6 overflow-x-auto border-b border-line">
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          prefetch={false}
          aria-current={tab === current ? "page" : undefined}
          className={clsx(
            "border-b-2 py-2 text-sm font-medium whitespace-nowrap -outline-offset-2",
            tab === current ? "border-accent" : "border-transparent text-muted hover:text-ink",
          )}
        >
          {tab.title}
        </Link>
      ))}
    </nav>
  );
}
