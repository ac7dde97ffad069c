import { page } from "@/app/_access/page";
import { InvitationForm } from "@/components/accounts/invitation-form";
import { RemoveMemberButton } from "@/components/accounts/remove-member-button";
import { ActionButton } from "@/components/ui/action-button";
import { Card, PageHeader } from "@/components/ui/layout";
import { Table } from "@/components/ui/table";
import { INVITATION_DAYS } from "@/lib/accounts/issue-link";
import { listMemberShares, listTeam } from "@/lib/accounts/manage-team";
import { formatTime } from "@/lib/wording";

export default page("team:manage", async ({ address }) => {
  const { members, invitations } = await listTeam();
  const shares = await Promise.all(members.map(({ id }) => listMemberShares(id)));
  return (
    <>
      <PageHeader
        title="Team"
        description="Researchers read results and start runs. Admins also import, run studies and see panel ids. Annotators need no account."
      />
      <Card title="Members">
        <Table label="Members">
          <thead>
            <tr>
              <th>Name</th>
              <th>Email</th>
              <th>Role</th>
              <th className="number">Change</th>
            </tr>
          </thead>
          <tbody>
            {members.map(({ id, name, email, role }, index) => {
              const other = role === "admin" ? "researcher" : "admin";
              return (
                <tr key={id}>
                  <th scope="row">{name}</th>
                  <td>{email}</td>
                  <td>{role}</td>
                  <td className="number space-x-2">
                    <ActionButton
                      size="small"
                      method="PATCH"
                      url={`/api/team/members/${id}`}
                      body={{ role: other }}
                    >
                      Make {other}
                    </ActionButton>
                    <RemoveMemberButton id={id} name={name} shares={shares[index]!} />
                  </td>
                </tr>
              );
            })}
          </tbody>
        </Table>
      </Card>
      <Card
        title="Invite someone"
        description={`A link creates one account, within ${INVITATION_DAYS} days.`}
      >
        <InvitationForm address={address} />
        {invitations.map(({ id, role, expiresAt }) => (
          <div key={id} className="flex items-center justify-between gap-3 border-t border-line pt-3 text-sm">
            An unused {role} invitation, until {formatTime(expiresAt)}
            <ActionButton size="small" method="DELETE" url={`/api/team/invitations/${id}`}>
              Revoke
            </ActionButton>
          </div>
        ))}
      </Card>
    </>
  );
});
