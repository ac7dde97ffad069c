import { beforeEach, vi } from "vitest";
import { db } from "@/lib/platform/database";
import type { Query } from "@/lib/rating/wire";
import { buyPlaces, quotePlaces } from "@/lib/recruitment/prolific/buy-places";
import { connectProlific } from "@/lib/recruitment/prolific/connection";
import { createProlificDraft } from "@/lib/recruitment/prolific/drafts";
import { loadProlificOverview, type ProlificOverview } from "@/lib/recruitment/prolific/overview";
import { getLaunchedStudy, type LaunchedStudy } from "@/lib/studies/find-study";
import type { Protocol } from "@/lib/studies/protocol";
import { finished, launch, type Manner } from "../studies";
import { useLab } from "../use-lab";
import type { FakeStudy, FakeSubmission } from "./account";
import { ProlificStandIn } from "./stand-in";

/** Only ever written into links. */
export const PUBLIC_ADDRESS = "https://lab.example.org";
export const LISTING = { projectId: "pounds-project", title: "Word meanings", description: "Rate words." };

/** The current test's stand-in. */
export let prolific: ProlificStandIn;

/** A lab for this file, connected to a new stand-in for each test. */
export function useProlific(): void {
  useLab();
  beforeEach(async () => {
    prolific = await new ProlificStandIn().start();
    vi.stubEnv("COMPOUNDLAB_PROLIFIC_URL", prolific.url);
    await db().prolificStudy.deleteMany();
    await connectProlific({ token: prolific.token }, "admin");
    return () => prolific.stop();
  });
}

export type Recruiting = LaunchedStudy & { remote: FakeStudy };

/** One questionnaire of three items, for two raters unless set. */
export function launchForProlific(settings: Partial<Protocol> = {}): Promise<LaunchedStudy> {
  return launch(3, { recruitment: "prolific", ratersPerItem: 2, ...settings });
}

export async function drafted(settings?: Partial<Protocol>): Promise<Recruiting> {
  const study = await launchForProlific(settings);
  await createProlificDraft(study.id, LISTING, PUBLIC_ADDRESS, "admin");
  return { ...study, remote: [...prolific.studies.values()].at(-1)! };
}

export async function buyQuotedPlaces({ id }: LaunchedStudy): Promise<void> {
  await buyPlaces(id, await quotePlaces(id, PUBLIC_ADDRESS), PUBLIC_ADDRESS, "admin");
}

export async function published(settings?: Partial<Protocol>): Promise<Recruiting> {
  const study = await drafted(settings);
  await buyQuotedPlaces(study);
  return study;
}

export function queryOf({ id, participant, study_id }: FakeSubmission): Query {
  return { PROLIFIC_PID: participant, STUDY_ID: study_id, SESSION_ID: id };
}

/** Someone who has finished in the lab and entered the code on Prolific. */
export async function submitted(study: Recruiting, manner?: Manner): Promise<FakeSubmission> {
  const submission = prolific.addSubmission(study.remote.id);
  await finished(study, manner, queryOf(submission));
  return Object.assign(submission, { status: "AWAITING REVIEW", entered_code: study.codes.done });
}

export async function overviewOf({ id }: LaunchedStudy): Promise<ProlificOverview> {
  return (await loadProlificOverview(await getLaunchedStudy(id)))!;
}

export async function logOf({ id: studyId }: LaunchedStudy): Promise<string[]> {
  const events = await db().studyEvent.findMany({ where: { studyId }, orderBy: { id: "asc" } });
  return events.map(({ actor, text }) => `${actor ?? "lab"}: ${text}`);
}
