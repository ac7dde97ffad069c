import Link from "next/link";
import { page } from "@/app/_access/page";
import { StudyFrame } from "@/components/studies/study-frame";
import { Card } from "@/components/ui/layout";
import { Pager } from "@/components/ui/query-controls";
import { Table } from "@/components/ui/table";
import { paginate } from "@/lib/paginate";
import { pseudonymOf } from "@/lib/review/standing";
import { listDecisions } from "@/lib/studies/log-event";
import { formatTime } from "@/lib/wording";
import { launchedStudy } from "../launched-study";

export default page("studies:manage", async ({ param, query, member }) => {
  const study = await launchedStudy(param("id"));
  const { rows, ...paging } = paginate(await listDecisions(study.id), query("page"));
  return (
    <StudyFrame study={study} member={member}>
      <Card title="Decisions and amendments">
        <Table label="Log">
          <thead>
            <tr>
              <th>When</th>
              <th>Who</th>
              <th>About</th>
              <th>What</th>
            </tr>
          </thead>
          <tbody>
            {rows.map(({ id, at, actor, text, assignment }) => (
              <tr key={id} className="align-top">
                <td className="whitespace-nowrap text-muted">{formatTime(at)}</td>
                <td>{actor ?? "The lab"}</td>
                <td>
                  {assignment ? (
                    <Link
                      href={`/studies/${study.id}/participants/${assignment.participantId}`}
                      prefetch={false}
                      className="link"
                    >
                      {pseudonymOf(assignment.participantId, study.source === "simulated")}
                    </Link>
                  ) : (
                    "The study"
                  )}
                </td>
                <td className="w-1/2">{text}</td>
              </tr>
            ))}
          </tbody>
        </Table>
        <Pager page={paging.page} pages={paging.pages} />
      </Card>
    </StudyFrame>
  );
});
