import { beforeEach, expect, test } from "vitest";
import { openShare, shareDashboard } from "@/lib/dashboard/shares";
import { db } from "@/lib/platform/database";
import { listFixtures, moveToNewLab, restore } from "@/test-support/backups";
import { listMemberShares, removeMember } from "./manage-team";

// The fixture's admin has one link, which is tied only to their name.
let admin;
beforeEach(async () => {
  await moveToNewLab();
  await restore(listFixtures()[0]);
  admin = await db().user.findFirstOrThrow();
});

const addNamesake = (role) =>
  db().user.create({ data: { name: admin.name, email: "namesake@lab.test", role } });
const listNotes = async () => (await db().dashboardShare.findMany()).map(({ note }) => note).sort();

async function createShare(creator, note) {
  const { gold } = await db().dashboardShare.findFirstOrThrow({ include: { gold: true } });
  return (await shareDashboard(gold.datasetId, { goldId: gold.id, note }, creator)).path.split("/").at(-1);
}

test("removing a member revokes their links, older ones included, and not a namesake's", async () => {
  const namesake = await addNamesake("admin");
  const token = await createShare(admin, "new");
  await createShare(namesake, "namesake's");
  const shareLists = [await listMemberShares(admin.id), await listMemberShares(namesake.id)];
  expect(shareLists.map((shares) => shares.map(({ note }) => note))).toEqual([
    ["a reader", "new"],
    ["namesake's"],
  ]);

  await removeMember(admin.id, { revokeShares: true });
  expect(await listNotes()).toEqual(["namesake's"]);
  await expect(openShare(token)).rejects.toThrow("has been revoked");
});

test("links stay if the admin declines, or if the removal is rejected", async () => {
  const namesake = await addNamesake("researcher");
  const token = await createShare(namesake, "retained");
  await expect(removeMember(admin.id, { revokeShares: true })).rejects.toThrow("at least one admin");
  await removeMember(namesake.id, { revokeShares: false });
  expect(await listNotes()).toEqual(["a reader", "retained"]);
  expect(await openShare(token)).toMatchObject({ dataset: { name: "invented ratings" } });
});
