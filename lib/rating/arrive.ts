import { z } from "zod";
import { parseInput } from "@/lib/parse-input";
import { db } from "@/lib/platform/database";
import { gatherCalls } from "@/lib/platform/gather-calls";
import { randomToken } from "@/lib/platform/tokens";
import { claimedId } from "@/lib/recruitment/channels";
import { identify } from "@/lib/recruitment/identify";
import { getStudyByLink, type LaunchedStudy } from "@/lib/studies/find-study";
import { findOpening } from "@/lib/studies/places";
import { farewell } from "./farewell";
import { secretSchema } from "./find-assignment";
import { cookieName, type Cookies, querySchema, recognise } from "./recognise";
import type { Farewell, Visit } from "./wire";

const arrivalSchema = z.object({ query: querySchema });

/** The search reads the whole study and is the same for every newcomer, so a crowd must not take a connection each. */
const findNewcomersOpening = gatherCalls(Infinity, async (askers: LaunchedStudy[]) => {
  const opening = await findOpening(db(), askers.at(-1)!);
  return askers.map(() => opening);
});

/**
 * Says where a visitor stands. It takes no place and stores no id of a newcomer.
 * Their secret goes into a cookie before they consent, so that a lost reply to `join` loses nothing.
 */
export async function arrive(
  linkToken: string,
  input: unknown,
  cookies: Cookies,
): Promise<{ visit: Visit; cookie: { name: string; value: string } }> {
  const { query } = parseInput(arrivalSchema, input);
  const study = await getStudyByLink(linkToken);
  const name = cookieName(study, query);
  const secret =
    secretSchema.safeParse(query.key).data ?? secretSchema.safeParse(cookies.get(name)).data ?? randomToken();
  const cookie = { name, value: secret };

  const identity = await identify(study, query);
  const known = await recognise(db(), study, { secret, identity, cookies });
  if (known.stage !== "candidate") return { visit: known, cookie };
  const opening = await (known.participant
    ? findOpening(db(), study, known.participant.id)
    : findNewcomersOpening(study.id, study));
  return {
    visit:
      "ending" in opening
        ? farewell(study, opening.ending, identity?.externalId ?? null)
        : { stage: "consent", secret },
    cookie,
  };
}

export async function decline(linkToken: string, input: unknown): Promise<Farewell> {
  const { query } = parseInput(arrivalSchema, input);
  const study = await getStudyByLink(linkToken);
  return farewell(study, "declined", claimedId(study.protocol, query));
}
