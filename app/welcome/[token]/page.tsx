import { page } from "@/app/_access/page";
import { WelcomeForm } from "@/components/accounts/account-forms";
import { Narrow } from "@/components/ui/layout";
import { findOpenLink } from "@/lib/accounts/redeem-link";

export default page("public", async ({ param }) => {
  const link = await findOpenLink(param("token"));
  if (!link) {
    return (
      <Narrow
        title="This link no longer works"
        description="It has been used or has expired. Ask an admin for a new one."
      >
        <a href="/sign-in" className="link">
          Sign in
        </a>
      </Narrow>
    );
  }
  const titles = {
    setup: "Create the first admin",
    invitation: `Join as ${link.role === "admin" ? "an admin" : "a researcher"}`,
    reset: "Set a new password",
  };
  return (
    <Narrow title={titles[link.purpose]} description={link.user?.email}>
      <WelcomeForm token={param("token")} isReset={link.purpose === "reset"} />
    </Narrow>
  );
});
