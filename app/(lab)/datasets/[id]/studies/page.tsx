import Link from "next/link";
import { page } from "@/app/_access/page";
import { DatasetFrame } from "@/components/datasets/dataset-frame";
import { DeleteStudyButton } from "@/components/studies/delete-study-button";
import { StudyBadges } from "@/components/studies/study-badges";
import { ActionButton } from "@/components/ui/action-button";
import { Card, EmptyState } from "@/components/ui/layout";
import { Table } from "@/components/ui/table";
import { can } from "@/lib/accounts/permissions";
import { activityStamp } from "@/lib/datasets/activity-stamp";
import { getDataset } from "@/lib/datasets/find-dataset";
import { isOwnStudy } from "@/lib/studies/find-study";
import { listStudies } from "@/lib/studies/list-studies";
import { PRESETS } from "@/lib/studies/presets";
import { QUESTION_TYPES } from "@/lib/studies/question-types/registry";
import { formatCount } from "@/lib/wording";

export default page("datasets:read", async ({ param, member }) => {
  const dataset = await getDataset(param("id"));
  const stamp = await activityStamp(dataset.id);
  const studies = await listStudies(dataset.id);
  const mayManage = can(member, "studies:manage");
  return (
    <DatasetFrame dataset={dataset} stamp={stamp}>
      {studies.length === 0 && !mayManage && (
        <EmptyState title="No studies yet">An admin can launch one.</EmptyState>
      )}
      {studies.length > 0 && (
        <Card title="Studies">
          <Table label="Studies">
            <thead>
              <tr>
                <th>Study</th>
                <th>Question</th>
                <th>Status</th>
                <th className="number">Items</th>
                <th className="number">Accepted questionnaires</th>
                {mayManage && <th className="number">Change</th>}
              </tr>
            </thead>
            <tbody>
              {studies.map((study) => (
                <tr key={study.id}>
                  <th scope="row">
                    {isOwnStudy(study) && (mayManage || study.status !== "draft") ? (
                      <Link href={`/studies/${study.id}`} prefetch={false} className="link">
                        {study.name}
                      </Link>
                    ) : (
                      study.name
                    )}
                  </th>
                  <td>{QUESTION_TYPES[study.question].title}</td>
                  <td>
                    <StudyBadges {...study} />
                  </td>
                  <td className="number">{study.status === "draft" ? "–" : formatCount(study.items)}</td>
                  <td className="number">{isOwnStudy(study) ? formatCount(study.accepted) : "–"}</td>
                  {mayManage && (
                    <td className="number">
                      <DeleteStudyButton study={study} size="small" />
                    </td>
                  )}
                </tr>
              ))}
            </tbody>
          </Table>
        </Card>
      )}
      {mayManage && (
        <Card title="New study" description="Each starts as a draft that you can change and preview.">
          <ul className="grid gap-x-8 gap-y-5 sm:grid-cols-2">
            {Object.entries(PRESETS).map(([preset, { title, summary }]) => (
              <li key={preset} className="flex flex-col gap-1.5">
                <ActionButton
                  url={`/api/datasets/${dataset.id}/studies`}
                  body={{ preset }}
                  goTo="/studies/:id/settings"
                >
                  {title}
                </ActionButton>
                <p className="text-sm text-muted">{summary}</p>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </DatasetFrame>
  );
});
