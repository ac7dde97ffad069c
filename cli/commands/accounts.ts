import { Argument, type Command } from "commander";
import { INVITATION_DAYS, issueInvitation, issueResetLink } from "@/lib/accounts/issue-link";
import { type Role, ROLES } from "@/lib/accounts/permissions";
import { lastAddress } from "@/lib/platform/address";
import { jsonOption, printResult } from "../output";
import { withLab } from "../with-lab";

export function addAccountCommands(program: Command): void {
  program
    .command("reset-password")
    .description("print a one-time link that sets a new password")
    .argument("<email>", "the account's address")
    .addOption(jsonOption())
    .action((email: string, options: { json?: boolean }) =>
      printLink(options, () => issueResetLink(email), "Open this within an hour to set a new password:"),
    );

  program
    .command("invite")
    .description("print a one-time link that creates an account")
    .addArgument(new Argument("<role>").choices(ROLES))
    .addOption(jsonOption())
    .action((role: Role, options: { json?: boolean }) =>
      printLink(
        options,
        () => issueInvitation(role),
        `This creates one ${role} account, within ${INVITATION_DAYS} days:`,
      ),
    );
}

function printLink(
  options: { json?: boolean },
  issue: () => Promise<string>,
  caption: string,
): Promise<void> {
  return withLab(async () =>
    printResult(
      options,
      { link: `${await lastAddress()}${await issue()}` },
      ({ link }) => `${caption}\n  ${link}`,
    ),
  );
}
