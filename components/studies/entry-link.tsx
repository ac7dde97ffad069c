import Link from "next/link";
import type { ReactNode } from "react";
import { CopyField } from "@/components/ui/copy-field";
import { Card } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { CHANNELS, entryPath } from "@/lib/recruitment/channels";
import { describeUnreachable } from "@/lib/recruitment/reachability";
import type { LaunchedStudy } from "@/lib/studies/find-study";

export function EntryLink({
  study: { id, protocol, linkToken },
  address,
}: {
  study: LaunchedStudy;
  address: string;
}): ReactNode {
  const { title, summary } = CHANNELS[protocol.recruitment];
  const obstacle = describeUnreachable(address);
  return (
    <Card title={title} description={summary}>
      {protocol.recruitment === "personal" ? (
        <Link href={`/studies/${id}/recruitment`} className="self-start text-sm link">
          Make links under Recruitment
        </Link>
      ) : (
        <CopyField label="Link for annotators" value={address + entryPath(protocol, linkToken)} />
      )}
      {protocol.recruitment === "panel" && (
        <p className="text-sm text-muted">
          Replace %ID% with the panel’s own placeholder for a participant’s id.
        </p>
      )}
      {obstacle && (
        <Notice tone="caution">
          {obstacle} Before you recruit, give the lab a public HTTPS address and set COMPOUNDLAB_URL to it;
          docs/recruitment.md shows how.
        </Notice>
      )}
    </Card>
  );
}
