import { DAY_MS, formatAge, getBackupStatus } from "@/lib/backups/backup-status";
import { examine, type Finding } from "./finding";

const MAX_BACKUP_AGE_MS = 2 * DAY_MS;

export function checkBackups(): Promise<Finding> {
  return examine("Backups", "warning", async () => {
    const { records, problem, retentionCount, directory } = await getBackupStatus();
    const [latest] = records;
    const age = latest
      ? `The last backup was taken ${formatAge(latest.takenAt)}: ${latest.file} on ${latest.host}.`
      : "There is no backup yet.";
    const schedule =
      retentionCount === 0
        ? "Automatic backups are disabled, since COMPOUNDLAB_BACKUP_KEEP is 0."
        : `While "compoundlab serve" runs, it writes one a day to ${directory}.`;
    if (problem) return { verdict: "warning", detail: `${problem} ${age}` };
    if (!latest) return { verdict: "note", detail: `${age} ${schedule}` };
    if (Date.now() - latest.takenAt.getTime() <= MAX_BACKUP_AGE_MS) return age;
    return { verdict: "warning", detail: `${age} ${schedule}` };
  });
}
