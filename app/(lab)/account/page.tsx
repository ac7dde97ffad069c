import { page } from "@/app/_access/page";
import { ChangePasswordForm } from "@/components/accounts/account-forms";
import { TokenList } from "@/components/accounts/token-list";
import { Card, PageHeader } from "@/components/ui/layout";
import { listTokens } from "@/lib/accounts/api-tokens";

export default page("account:manage", async ({ member, address }) => (
  <>
    <PageHeader title={member.name} description={`${member.email} · ${member.role}`} />
    <div className="grid items-start gap-6 md:grid-cols-2">
      <Card title="Your password">
        <ChangePasswordForm />
      </Card>
      <Card
        title="API tokens"
        description={
          <>
            With a token, a script can do what you can at <code>{address}/api/v1</code>. The{" "}
            <a href={`${address}/api/v1/openapi.json`} className="link">
              OpenAPI document
            </a>{" "}
            lists the calls.
          </>
        }
      >
        <TokenList tokens={await listTokens(member.id)} />
      </Card>
    </div>
  </>
));
