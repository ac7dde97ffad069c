import Link from "next/link";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { getBackupStatus } from "@/lib/backups/backup-status";

/** For admins: a failed or incomplete backup, on every page. */
export async function BackupNotice(): Promise<ReactNode> {
  const { problem } = await getBackupStatus();
  if (!problem) return null;
  return (
    <section aria-label="Backup problem" className="wrap-anywhere">
      <Notice
        tone="caution"
        action={
          <Link href="/backups" prefetch={false} className="underline">
            See backups
          </Link>
        }
      >
        {problem}
      </Notice>
    </section>
  );
}
