import { page } from "@/app/_access/page";
import { ActionButton } from "@/components/ui/action-button";
import { Card, Figure, Figures, PageHeader } from "@/components/ui/layout";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { Badge } from "@/components/ui/notice";
import { Table } from "@/components/ui/table";
import { formatAge, getBackupStatus } from "@/lib/backups/backup-status";
import { formatBytes, formatTime } from "@/lib/wording";

const REASON_TITLES = {
  daily: "Daily",
  study: "Study closed",
  requested: "Requested here",
  manual: "Command line",
};

export default page("backups:manage", async () => {
  const { records, isPending, directory, retentionCount } = await getBackupStatus();
  const [latest] = records;
  const isEnabled = retentionCount > 0;
  return (
    <>
      <LiveRefresh everyMs={isPending ? 2000 : 10_000} url="/api/health/web" />
      <PageHeader
        title="Backups"
        description={
          isEnabled
            ? `The lab backs itself up daily and when a study closes, and keeps the newest ${retentionCount} of each kind.`
            : "Automatic backups are disabled, since COMPOUNDLAB_BACKUP_KEEP is 0."
        }
        beside={isPending && <Badge tone="accent">backup pending</Badge>}
        actions={isEnabled && <ActionButton url="/api/backups">Back up now</ActionButton>}
      />
      <Card title="Status">
        <Figures className="sm:grid-cols-2">
          <Figure label="Last backup" note={latest && formatTime(latest.takenAt)}>
            {latest ? formatAge(latest.takenAt) : "None yet"}
          </Figure>
          <Figure
            label="Destination"
            note="To survive the loss of a disk, set COMPOUNDLAB_BACKUP_DIRECTORY to a directory on another one."
          >
            <code className="text-sm font-normal wrap-anywhere">{directory}</code>
          </Figure>
        </Figures>
      </Card>
      {latest && (
        <Card title="Latest of each kind">
          <Table label="Latest backups">
            <thead>
              <tr>
                <th>Kind</th>
                <th>Taken</th>
                <th>File</th>
                <th className="number">Size</th>
              </tr>
            </thead>
            <tbody>
              {records.map(({ reason, takenAt, file, host, bytes, missingFileCount, hasCorpora }) => (
                <tr key={reason}>
                  <th scope="row">{REASON_TITLES[reason]}</th>
                  <td>{formatTime(takenAt)}</td>
                  <td className="wrap-anywhere">
                    {file} <span className="text-muted">on {host}</span>{" "}
                    {missingFileCount > 0 && <Badge tone="caution">incomplete</Badge>}{" "}
                    {!hasCorpora && <Badge>without corpora</Badge>}
                  </td>
                  <td className="number">{formatBytes(bytes)}</td>
                </tr>
              ))}
            </tbody>
          </Table>
        </Card>
      )}
    </>
  );
});
