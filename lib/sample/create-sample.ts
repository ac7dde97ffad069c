import { LabError } from "@/lib/errors";
import { storeBundle } from "@/lib/importing/store-bundle";
import { db, lockName } from "@/lib/platform/database";
import { HOLDS_ITS_LABEL } from "@/lib/prediction/queue-run";
import { startRun } from "@/lib/prediction/start-run";
import { createDraft } from "@/lib/studies/drafts";
import { launchStudy } from "@/lib/studies/launch-study";
import type { Actor } from "@/lib/studies/log-event";
import { PRESETS } from "@/lib/studies/presets";
import { sampleBundle } from "./sample-bundle";

const NAME = "Sample";
const METHODS_WITHOUT_DOWNLOAD = ["definition-overlap", "constituent-mention"];

/** Makes whatever is missing of the sample: its data, a questionnaire to try, and its runs. */
export function createSample(actor: Actor): Promise<{ id: string }> {
  // This transaction only makes two clicks take turns. The steps commit by themselves, so that workers see them.
  return db().$transaction(async (turn) => {
    await lockName(turn, "sample");
    if (await db().dataset.findFirst({ where: { name: NAME, isSample: false } })) {
      throw new LabError(
        "conflict",
        `You have a dataset of your own named "${NAME}", which the sample will not be mixed into.`,
      );
    }
    const origin = { kind: "sample", actor: actor ?? undefined } as const;
    const { id } = (
      await storeBundle({ name: NAME, language: "en", isSample: true }, sampleBundle(), { origin })
    ).dataset;

    if (
      (await db().study.count({ where: { datasetId: id, isTrial: true, status: { not: "draft" } } })) === 0
    ) {
      const protocol = {
        ...PRESETS.compositionality.protocol,
        itemsPerQuestionnaire: 8,
        checksPerQuestionnaire: 1,
        allowRepeat: true,
        hourlyPay: 0,
      };
      await launchStudy(
        (await createDraft(id, "Questionnaire to try", protocol, { isTrial: true })).id,
        actor,
      );
    }
    for (const method of METHODS_WITHOUT_DOWNLOAD) {
      if ((await db().run.count({ where: { datasetId: id, method, ...HOLDS_ITS_LABEL } })) === 0)
        await startRun(id, { method });
    }
    return { id };
  });
}
