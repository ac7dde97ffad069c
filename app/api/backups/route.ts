import { route } from "@/app/_access/route";
import { requestBackup } from "@/lib/backups/backup-status";

export const POST = route("backups:manage", () => requestBackup());
