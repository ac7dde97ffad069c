import { expect, test, vi } from "vitest";
import { db, installation } from "@/lib/platform/database";
import { useLab } from "@/test-support/use-lab";
import { keepLabClockGoing } from "./lab-clock";

useLab();

test.each([
  ["the lab's own web process ends its downtime", "", true],
  ["a rehearsal's temporary web process does not", "1", false],
])("%s", async (_, temporary, isUp) => {
  vi.stubEnv("COMPOUNDLAB_TEMPORARY_WEB", temporary);
  const lastUpAt = new Date(Date.now() - 3_600_000);
  await db().installation.updateMany({ data: { lastUpAt } });
  await keepLabClockGoing()();
  expect((await installation()).lastUpAt > lastUpAt).toBe(isUp);
});
