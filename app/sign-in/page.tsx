import { page } from "@/app/_access/page";
import { SignInForm } from "@/components/accounts/account-forms";
import { Narrow } from "@/components/ui/layout";
import { hasMembers } from "@/lib/accounts/manage-team";
import { parseReturnPath } from "@/lib/accounts/return-path";

export default page("public", async ({ query }) =>
  (await hasMembers()) ? (
    <Narrow title="Sign in">
      <SignInForm returnPath={parseReturnPath(query("next"))} />
      <p className="text-sm text-muted">
        Lost your password? Whoever runs this lab can make you a link with{" "}
        <code>compoundlab reset-password</code>.
      </p>
    </Narrow>
  ) : (
    <Narrow
      title="No accounts yet"
      description="Open the one-time link in the terminal where Compound Lab was started. It creates the first admin."
    />
  ),
);
