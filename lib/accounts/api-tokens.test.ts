import { expect, test } from "vitest";
import { db } from "@/lib/platform/database";
import { useLab } from "@/test-support/use-lab";
import { issueToken, listTokens, ownerOfToken, revokeToken } from "./api-tokens";
import { issueResetLink } from "./issue-link";
import { changeRole, removeMember } from "./manage-team";
import { redeemLink } from "./redeem-link";

useLab();

async function adminWithToken(name) {
  const user = await db().user.create({ data: { name, email: `${name}@lab.test`, role: "admin" } });
  return { user, ...(await issueToken(user.id, { name: "script" })) };
}

test("a token is stored only as a hash, and only its owner sees or revokes it", async () => {
  const [{ user, id, token }, other] = [await adminWithToken("first"), await adminWithToken("second")];
  expect(JSON.stringify(await db().apiToken.findMany())).not.toContain(token.slice(5));
  expect(await ownerOfToken(token)).toMatchObject({ id: user.id });
  expect(await listTokens(user.id)).toMatchObject([{ id, lastUsedAt: expect.any(Date) }]);
  await expect(revokeToken(other.user.id, id)).rejects.toThrow("no such token");
  await revokeToken(user.id, id);
  expect(await ownerOfToken(token)).toBeNull();
});

test("a token has its owner's current role, and goes with the owner", async () => {
  await adminWithToken("staying");
  const { user, token } = await adminWithToken("leaving");
  await changeRole(user.id, "researcher");
  expect(await ownerOfToken(token)).toMatchObject({ role: "researcher" });
  await removeMember(user.id);
  expect(await ownerOfToken(token)).toBeNull();
});

test("a password reset revokes the account's tokens", async () => {
  const { user, token } = await adminWithToken("forgetful");
  await redeemLink((await issueResetLink(user.email)).split("/").at(-1), { password: "a new long password" });
  expect(await ownerOfToken(token)).toBeNull();
});
