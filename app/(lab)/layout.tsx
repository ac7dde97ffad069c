import Link from "next/link";
import type { ReactNode } from "react";
import { signedInMember } from "@/app/_access/page";
import { SignOutButton } from "@/components/accounts/sign-out-button";
import { BackupNotice } from "@/components/backups/backup-notice";
import { CredentialsNotice } from "@/components/backups/credentials-notice";
import { RestoreNotice } from "@/components/studies/restore-notice";
import { can } from "@/lib/accounts/permissions";
import { describePause } from "@/lib/restoring/pause";

export default async function LabLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const member = await signedInMember();
  const pause = member && (await describePause());
  const links = member && [
    { href: "/", title: "Datasets" },
    { href: "/jobs", title: "Jobs" },
    ...(can(member, "datasets:manage") ? [{ href: "/import", title: "Import" }] : []),
    { href: "/corpora", title: "Corpora" },
    ...(can(member, "models:choose") ? [{ href: "/models", title: "Models" }] : []),
    ...(can(member, "team:manage") ? [{ href: "/team", title: "Team" }] : []),
    ...(can(member, "backups:manage") ? [{ href: "/backups", title: "Backups" }] : []),
    { href: "/account", title: "Account" },
  ];
  return (
    <>
      <header className="border-b border-line bg-surface">
        <div className="mx-auto flex max-w-6xl flex-wrap items-center justify-between gap-x-8 gap-y-1 px-4 py-2.5">
          <Link
            href="/"
            prefetch={false}
            className="flex items-center gap-2 font-serif text-lg font-semibold"
          >
            <svg aria-hidden viewBox="0 0 32 32" className="size-6 fill-accent/70">
              <circle cx="11" cy="16" r="10" />
              <circle cx="21" cy="16" r="10" />
            </svg>
            Compound Lab
          </Link>
          <nav
            aria-label="Lab"
            className="flex flex-wrap gap-x-5 text-sm text-muted max-sm:order-last max-sm:w-full sm:flex-1"
          >
            {links?.map(({ href, title }) => (
              <Link key={href} href={href} prefetch={false} className="py-1 hover:text-ink">
                {title}
              </Link>
            ))}
          </nav>
          {member && <SignOutButton />}
        </div>
      </header>
      <main className="mx-auto flex max-w-6xl flex-col gap-6 px-4 py-8">
        {pause && <RestoreNotice {...pause} mayResume={can(member, "studies:manage")} />}
        {member && can(member, "backups:manage") && (
          <>
            <CredentialsNotice />
            <BackupNotice />
          </>
        )}
        {children}
      </main>
    </>
  );
}
