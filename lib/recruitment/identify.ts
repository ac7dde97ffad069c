import type { Query } from "@/lib/rating/wire";
import type { LaunchedStudy } from "@/lib/studies/find-study";
import { claimedId, type Identity, readId } from "./channels";
import { verifyArrival } from "./prolific/verify-arrival";

/**
 * Null if the study needs to know who this is and the address does not say, or the panel denies it.
 * A personal link's key is handled as a secret.
 */
export async function identify(study: LaunchedStudy, query: Query): Promise<Identity | null> {
  const { protocol } = study;
  if (protocol.recruitment === "open") return { externalId: null, submissionId: null, isVerified: false };
  const externalId = claimedId(protocol, query);
  if (externalId === null) return null;
  if (protocol.recruitment !== "prolific") return { externalId, submissionId: null, isVerified: false };
  const submissionId = readId(query.SESSION_ID);
  const finding = await verifyArrival(study, externalId, submissionId);
  return finding === "denied" ? null : { externalId, submissionId, isVerified: finding === "confirmed" };
}
