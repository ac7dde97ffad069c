import { page } from "@/app/_access/page";
import { ProlificSection } from "@/components/prolific/prolific-section";
import { EntryLink } from "@/components/studies/entry-link";
import { PersonalLinksForm } from "@/components/studies/personal-links-form";
import { StudyFrame } from "@/components/studies/study-frame";
import { Card } from "@/components/ui/layout";
import { Table } from "@/components/ui/table";
import { givesOwnCodes } from "@/lib/recruitment/channels";
import { CODE_ACTIONS } from "@/lib/recruitment/prolific/describe-draft";
import { type Ending, ENDINGS } from "@/lib/studies/endings";
import { launchedStudy } from "../launched-study";

const ACTION_TITLES = { MANUALLY_REVIEW: "Review manually", REQUEST_RETURN: "Request a return" };

export default page("studies:manage", async ({ param, member, address }) => {
  const study = await launchedStudy(param("id"));
  const { protocol, codes } = study;
  const isProlific = protocol.recruitment === "prolific";
  return (
    <StudyFrame study={study} member={member}>
      <EntryLink study={study} address={address} />
      {isProlific && study.source === "recruited" && <ProlificSection study={study} address={address} />}
      {protocol.recruitment === "personal" && (
        <Card
          title="Make links"
          description="Links are shown once. The same label again gives another link for the same person."
        >
          <PersonalLinksForm id={study.id} address={address} />
        </Card>
      )}
      <Card
        title="Codes"
        description="Everyone leaves with the code of their ending. Whoever has finished keeps that code, even after failed attention checks or a withdrawal."
      >
        <Table label="Codes by ending">
          <thead>
            <tr>
              <th>Ending</th>
              <th>Code</th>
              {isProlific && <th>Action on Prolific</th>}
            </tr>
          </thead>
          <tbody>
            {(Object.entries(ENDINGS) as [Ending, string][]).map(([ending, title]) => (
              <tr key={ending}>
                <th scope="row">{title}</th>
                <td>
                  {ending === "done" && givesOwnCodes(protocol) ? (
                    "Each person has their own; look it up under Participants"
                  ) : (
                    <code className="select-all">{codes[ending]}</code>
                  )}
                </td>
                {isProlific && <td>{ACTION_TITLES[CODE_ACTIONS[ending]]}</td>}
              </tr>
            ))}
          </tbody>
        </Table>
      </Card>
    </StudyFrame>
  );
});
