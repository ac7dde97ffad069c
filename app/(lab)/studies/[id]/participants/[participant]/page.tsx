import Link from "next/link";
import { page } from "@/app/_access/page";
import { toSerial } from "@/app/_access/params";
import { AssignmentRecord } from "@/components/review/assignment-record";
import { ReissueLink } from "@/components/review/reissue-link";
import { StudyFrame } from "@/components/studies/study-frame";
import { ActionButton } from "@/components/ui/action-button";
import { Card } from "@/components/ui/layout";
import { loadProlificPay } from "@/lib/recruitment/prolific/overview";
import { loadParticipantRecord } from "@/lib/review/participant-record";
import { pseudonymOf } from "@/lib/review/standing";
import { launchedStudy } from "../../launched-study";

export default page("studies:manage", async ({ param, member, address }) => {
  const study = await launchedStudy(param("id"));
  const { id, externalId, background, assignments, elsewhere } = await loadParticipantRecord(
    study,
    toSerial(param("participant")),
  );
  const prolific = await loadProlificPay(study);
  const url = `/api/studies/${study.id}/participants/${id}`;
  const isErased = assignments.some(({ standing }) => standing === "erased");
  const eraseButton = (
    <ActionButton
      tone="danger"
      method="DELETE"
      url={url}
      question="Delete this participant's answers, id, code and timeline for good? Their ratings also leave frozen golds, except any that an older gold cannot attribute to them. Earlier backups, exports and releases keep them. Pay them first if you owe them."
    >
      Erase participant
    </ActionButton>
  );
  return (
    <StudyFrame study={study} member={member}>
      <Card
        title={`Participant ${pseudonymOf(id, study.source === "simulated")}`}
        description={externalId}
        actions={!isErased && eraseButton}
      >
        {background.map(({ prompt, answer }, index) => (
          <p key={index} className="text-sm">
            <span className="text-muted">{prompt}</span> {answer ?? "–"}
          </p>
        ))}
        {elsewhere.map((other) => (
          <p key={other.id} className="text-sm">
            The same id is in{" "}
            <Link
              href={`/studies/${other.study.id}/participants/${other.id}`}
              prefetch={false}
              className="link"
            >
              {other.study.name}
            </Link>
            .
          </p>
        ))}
        {!isErased && (
          <>
            <p className="text-sm text-muted">
              A link takes them back to their questionnaire or, once they have finished, to their code.
            </p>
            <ReissueLink url={`${url}/link`} address={address} />
          </>
        )}
      </Card>
      {assignments.map((assignment) => (
        <AssignmentRecord key={assignment.id} study={study} assignment={assignment} prolific={prolific} />
      ))}
    </StudyFrame>
  );
});
