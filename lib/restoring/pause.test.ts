import { expect, test, vi } from "vitest";
import { UNFINISHED } from "@/lib/job-status";
import { retryJob } from "@/lib/jobs/control-job";
import { writeBackup } from "@/lib/platform/backup/write-backup";
import { readEncryptionKey } from "@/lib/platform/credentials/encryption-key";
import { db, installation } from "@/lib/platform/database";
import { approve, quoteApproval } from "@/lib/recruitment/prolific/approve";
import { payBonus, quoteBonus } from "@/lib/recruitment/prolific/bonus";
import { buyPlaces } from "@/lib/recruitment/prolific/buy-places";
import { createProlificDraft } from "@/lib/recruitment/prolific/drafts";
import { pollProlific } from "@/lib/recruitment/prolific/poll";
import { syncWithProlific } from "@/lib/recruitment/prolific/sync";
import { findFinishedWaves } from "@/lib/studies/advance-wave";
import { getLaunchedStudy } from "@/lib/studies/find-study";
import { recordHeartbeat } from "@/lib/studies/lab-clock";
import { steerStudy } from "@/lib/studies/steer-study";
import { listFixtures, moveToNewLab, restore } from "@/test-support/backups";
import {
  buyQuotedPlaces,
  drafted,
  launchForProlific,
  LISTING,
  prolific,
  PUBLIC_ADDRESS,
  published,
  submitted,
  useProlific,
} from "@/test-support/prolific/use-prolific";
import { finished, launch, Rater, seated } from "@/test-support/studies";
import { describePause, resumeLab } from "./pause";

useProlific();

const PAUSED = "Studies and payments are paused";

async function restoreElsewhere({ file }) {
  vi.stubEnv("COMPOUNDLAB_ENCRYPTION_KEY", await readEncryptionKey());
  await moveToNewLab();
  return restore(file);
}

test("nobody joins and no wave opens until an admin resumes, which opens only what was open", async () => {
  const [open, paused, closed] = [await launch(2), await launch(2), await launch(2)];
  await steerStudy(paused.id, { status: "paused" }, "admin");
  const adaptive = await launch(2, { ratersPerItem: 4, adaptive: { firstWave: 2, targetMargin: 0.1 } });
  for (const rating of [0, 5]) await finished(adaptive, { rating: () => rating });
  const { queuePrefix } = await installation();
  const backup = await writeBackup();

  expect(await restoreElsewhere(backup)).toMatchObject({ pausedStudies: 3 });
  expect((await installation()).queuePrefix).not.toBe(queuePrefix);
  expect(await describePause()).toMatchObject({ asOf: new Date(backup.takenAt) });
  expect(await new Rater(open).begin()).toBe("busy");
  expect(await findFinishedWaves()).toEqual([]);
  await expect(steerStudy(open.id, { status: "open" }, "admin")).rejects.toThrow(PAUSED);
  await expect(launch(2)).rejects.toThrow(PAUSED);
  await steerStudy(closed.id, { status: "closed" }, "admin");

  expect(await resumeLab("admin")).toEqual({ wasPaused: true, reopenedStudies: 2 });
  expect(await describePause()).toBeNull();
  expect(await new Rater(open).begin()).toBe("rating");
  expect(await findFinishedWaves()).toEqual([adaptive.id]);
  for (const [{ id }, status] of [
    [paused, "paused"],
    [closed, "closed"],
  ])
    expect((await getLaunchedStudy(id)).status).toBe(status);
});

test("whoever held a place can finish, and an id that was issued later goes to nobody else", async () => {
  const study = await launch(2, { ratersPerItem: 3 });
  const early = await seated(study);
  const backup = await writeBackup();
  const late = await seated(study);
  await early.arrive();
  await early.arrive();

  await restoreElsewhere(backup);
  expect((await early.saveAll()).session).toBeGreaterThan(early.sitting.session);
  expect(await early.finish()).toMatchObject({ ending: "done" });
  await resumeLab("admin");
  expect((await seated(study)).ticket.assignmentId).toBeGreaterThan(late.ticket.assignmentId);
  await expect(late.saveAll()).rejects.toThrow("no such assignment");
  expect(await late.begin()).toBe("rating");
  expect(await late.complete()).toBe("done");
});

test("the clock by which places expire stands still from the backup until the lab is resumed", async () => {
  await db().$executeRaw`UPDATE "Installation" SET "lastUpAt" = now() - interval '30 days'`;
  const labNow = async () => (await db().$queryRaw`SELECT lab_now() AS time`)[0].time.getTime();
  const [then, { lastUpAt }] = [await labNow(), await installation()];
  await restoreElsewhere(await writeBackup());
  await recordHeartbeat();
  expect([await labNow(), (await installation()).lastUpAt]).toEqual([then, lastUpAt]);
  await resumeLab("admin");
  await recordHeartbeat();
  expect((await installation()).lastUpAt).not.toEqual(lastUpAt);
  expect((await labNow()) - then).toBeLessThan(120_000);
});

test("Prolific is only read until the lab is resumed, and a bonus paid since the backup is not repeated unawares", async () => {
  const [draft, study] = [await drafted(), await published({ ratersPerItem: 3 })];
  const [paid, unpaid] = [await submitted(study), await submitted(study)];
  const submissionIds = [paid.id, unpaid.id];
  const { total } = await quoteApproval(study.id, { submissionIds });
  const bonus = await quoteBonus(study.id, { submissionIds: [paid.id], amountEach: 50 });
  const backup = await writeBackup();
  await payBonus(study.id, bonus, "admin");

  await restoreElsewhere(backup);
  const [calls, orders] = [prolific.count(/./), prolific.count(/^(POST|PATCH|DELETE)/)];
  await pollProlific();
  await expect(approve(study.id, { submissionIds, total }, "admin")).rejects.toThrow(PAUSED);
  await expect(payBonus(study.id, bonus, "admin")).rejects.toThrow(PAUSED);
  await expect(buyPlaces(draft.id, { total }, PUBLIC_ADDRESS, "admin")).rejects.toThrow(PAUSED);
  expect(prolific.count(/./)).toBe(calls);
  await syncWithProlific(study.id, "admin");
  expect(prolific.count(/./)).toBeGreaterThan(calls);
  expect(orders).toBeGreaterThan(0);
  expect([prolific.count(/^(POST|PATCH|DELETE)/), study.remote.status]).toEqual([orders, "ACTIVE"]);

  await resumeLab("admin");
  await expect(payBonus(study.id, bonus, "admin")).rejects.toThrow("no such bonus");
  const summaryFor = async (ids) =>
    (await quoteBonus(study.id, { submissionIds: ids, amountEach: 50 })).summary;
  expect(await summaryFor(submissionIds)).toContain("already paid 1 of them");
  await payBonus(
    study.id,
    await quoteBonus(study.id, { submissionIds: [unpaid.id], amountEach: 50 }),
    "admin",
  );
  expect(await summaryFor([unpaid.id])).not.toContain("missing here");
  expect([paid.bonus_payments, unpaid.bonus_payments]).toEqual([[50], [50]]);
});

test("nor is it repeated unawares in a study that went to Prolific after the backup", async () => {
  const study = await launchForProlific();
  const backup = await writeBackup();
  const link = () => createProlificDraft(study.id, LISTING, PUBLIC_ADDRESS, "admin");
  await link();
  await buyQuotedPlaces(study);
  const { id } = await submitted({ ...study, remote: [...prolific.studies.values()].at(-1) });
  const quote = async () => {
    await syncWithProlific(study.id, "admin");
    return quoteBonus(study.id, { submissionIds: [id], amountEach: 50 });
  };
  await payBonus(study.id, await quote(), "admin");

  await restoreElsewhere(backup);
  await resumeLab("admin");
  await link();
  expect((await quote()).summary).toContain("already paid 1 of them");
});

test("no job but an import starts by itself, even after resuming, and no sign-in or one-time link comes back", async () => {
  expect(await restoreElsewhere({ file: listFixtures().at(-1) })).toMatchObject({ stoppedJobs: 1 });
  await resumeLab("admin");
  expect(await db().job.findMany({ where: { status: UNFINISHED } })).toMatchObject([{ kind: "import" }]);
  expect([await db().session.count(), await db().accessLink.count()]).toEqual([0, 0]);
  const { id } = await db().job.findFirstOrThrow({ where: { status: "cancelled" } });
  expect(await retryJob(id)).toEqual([id]);
});
