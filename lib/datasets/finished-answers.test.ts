import { expect, test } from "vitest";
import { exportJudgements } from "@/lib/exporting/export-ratings";
import { db } from "@/lib/platform/database";
import { withdraw } from "@/lib/rating/withdraw";
import { decide } from "@/lib/review/decide";
import { Random } from "@/lib/stats/random";
import { amendItem } from "@/lib/studies/amend-study";
import { listItems } from "@/lib/studies/list-items";
import { steerStudy } from "@/lib/studies/steer-study";
import { finished, launch, seated } from "@/test-support/studies";
import { useLab } from "@/test-support/use-lab";
import { loadFinishedAnswers } from "./finished-answers";

useLab();

test("what counts is what the database's view says, after every kind of change", async () => {
  const random = new Random(1);
  const manner = { rating: () => (random.below(5) === 0 ? null : random.below(6)) };
  const study = await launch(5, { ratersPerItem: 3 });
  async function agree() {
    const inView = await db().$queryRaw`
      SELECT concat_ws(' ', "itemId", aspect, "assignmentId", value) AS key FROM "CountedJudgement" WHERE "studyId" = ${study.id}`;
    const ours = (await loadFinishedAnswers(study.id)).answers.flatMap(
      ({ item, aspect, givers, values, counted }) =>
        givers.slice(0, counted).map(({ id }, index) => [item.id, aspect, id, values[index]].join(" ")),
    );
    expect(ours.sort()).toEqual(inView.map(({ key }) => key).sort());
    const exported = await exportJudgements(study.datasetId);
    expect(exported.filter(({ status }) => status === "counted")).toHaveLength(ours.length);
    return new Set(exported.map(({ status }) => status));
  }
  const judge = (decision, { ticket }) =>
    decide(study.id, { decision, assignmentIds: [ticket.assignmentId] }, "admin");

  const [first, second] = [await finished(study, manner), await finished(study, manner)];
  const third = await seated(study);
  await third.saveAll(manner);
  expect(await agree()).toContain("unfinished");
  await third.finish();
  await agree();
  await judge("exclude", first);
  expect(await agree()).toContain("excluded");
  await finished(study);
  await judge("include", first);
  expect(await agree()).toContain("surplus");
  await steerStudy(study.id, { ratersPerItem: 4 }, "admin");
  await agree();
  await withdraw(study.linkToken, second.ticket);
  await agree();

  const amend = async (suffix, judgements) => {
    const { id, shown } = (await listItems(study.id))[0];
    const compound = `${shown.compound} ${suffix}`;
    await amendItem(study.id, id, { shown: { ...shown, compound }, judgements }, "admin");
    expect((await listItems(study.id)).map((item) => item.shown.compound)).toContain(compound);
  };
  await amend("kept as it was", "keep");
  await amend("rated anew", "recollect");
  expect(await agree()).toContain("amended");
});
