import Link from "next/link";
import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { buttonStyle } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/layout";
import { Tabs } from "@/components/ui/tabs";
import { can, type Member } from "@/lib/accounts/permissions";
import { getDataset } from "@/lib/datasets/find-dataset";
import type { Study } from "@/lib/studies/find-study";
import { DeleteStudyButton } from "./delete-study-button";
import { StudyBadges } from "./study-badges";

export async function StudyFrame({
  study,
  member,
  children,
}: {
  study: Study;
  member: Member;
  children: ReactNode;
}): Promise<ReactNode> {
  const dataset = await getDataset(study.datasetId);
  const base = `/studies/${study.id}`;
  const mayManage = can(member, "studies:manage");
  const tabs = [
    { href: base, title: "Overview" },
    ...["Recruitment", "Participants", "Items", "Settings", "Log"].map((title) => ({
      href: `${base}/${title.toLowerCase()}`,
      title,
    })),
  ];
  return (
    <>
      <div className="flex flex-col gap-3">
        <PageHeader
          title={study.name}
          beside={<StudyBadges {...study} />}
          above={
            <Link href={`/datasets/${dataset.id}/studies`} prefetch={false} className="hover:text-ink">
              Studies of {dataset.name}
            </Link>
          }
          actions={mayManage && <StudyActions study={study} />}
        />
        {mayManage && study.status !== "draft" && <Tabs label="Study" tabs={tabs} />}
      </div>
      {children}
    </>
  );
}

function StudyActions({ study }: { study: Study }): ReactNode {
  const { id, status } = study;
  const url = `/api/studies/${id}`;
  const setStatus = (next: Study["status"], label: string): ReactNode => (
    <ActionButton key={next} method="PATCH" url={url} body={{ status: next }}>
      {label}
    </ActionButton>
  );
  return (
    <>
      {status !== "draft" && (
        <>
          <a href={`/preview/${id}`} className={buttonStyle()}>
            Preview
          </a>
          {status === "open" ? setStatus("paused", "Pause") : setStatus("open", "Reopen")}
          {status !== "closed" && setStatus("closed", "Close")}
          <ActionButton url={`${url}/clone`} goTo="/studies/:id/settings">
            Clone
          </ActionButton>
        </>
      )}
      <DeleteStudyButton study={study} />
    </>
  );
}
