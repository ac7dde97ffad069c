import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { buttonStyle } from "@/components/ui/button";
import { Card, Figure, Figures } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import type { ProlificOverview } from "@/lib/recruitment/prolific/overview";
import { describeStatus, isDraft } from "@/lib/recruitment/prolific/statuses";
import type { LaunchedStudy } from "@/lib/studies/find-study";
import { formatMoney } from "@/lib/studies/plan";
import { formatCount, formatTime, plural } from "@/lib/wording";
import { BuyPlaces } from "./buy-places";

interface Props {
  study: LaunchedStudy;
  overview: ProlificOverview;
  address: string;
  isConnected: boolean;
}

export function CounterpartCard({ study, overview, address, isConnected }: Props): ReactNode {
  const { counterpart, places, awaitingReview, approved } = overview;
  const { remoteId, status, reward, entryUrl, syncedAt, syncError, isPausedByLab } = counterpart;
  const url = `/api/studies/${study.id}/prolific`;
  const isUnpublished = isDraft(status);
  const isOpen = study.status === "open";
  const linkedAddress = URL.parse(entryUrl)?.origin;
  const actions = (
    <div className="flex flex-wrap items-start gap-2">
      <a
        href={`https://app.prolific.com/researcher/studies/${remoteId}`}
        target="_blank"
        rel="noreferrer"
        className={buttonStyle()}
      >
        Open on Prolific
      </a>
      {isConnected && <ActionButton url={`${url}/sync`}>Sync now</ActionButton>}
      {isConnected && isUnpublished && (
        <ActionButton tone="danger" method="DELETE" url={url} question="Delete the draft on Prolific?">
          Discard draft
        </ActionButton>
      )}
    </div>
  );
  const pauseNote = isPausedByLab ? "Resumes when someone can join" : "Paused on Prolific; resume it there";
  return (
    <Card
      title="On Prolific"
      description={syncedAt ? `Last synced ${formatTime(syncedAt)}.` : "Not synced yet."}
      actions={actions}
    >
      <Figures>
        <Figure label="Status" note={status === "PAUSED" && pauseNote}>
          {describeStatus(status)}
        </Figure>
        <Figure label="Places taken">
          {formatCount(places.taken)} of {formatCount(counterpart.places)}
        </Figure>
        <Figure label="Awaiting review" note={`${formatCount(approved)} approved`}>
          {formatCount(awaitingReview)}
        </Figure>
        <Figure label="Reward" note="each, before fees">
          {formatMoney(reward, study.protocol.currency)}
        </Figure>
      </Figures>
      {!isConnected && (
        <Notice tone="caution">
          Without a token, arrivals are not verified and these figures are not kept current.
        </Notice>
      )}
      {isConnected && syncError && <Notice tone="danger">The last sync failed. {syncError}</Notice>}
      {!isUnpublished && study.status !== "closed" && linkedAddress !== address && (
        <Notice tone="caution">
          Prolific sends people to {linkedAddress}, but the lab is now at {address}. A published link cannot
          be changed, so pause the study unless that address still leads here.
        </Notice>
      )}
      {isOpen && places.beyondCap > 0 && (
        <Notice tone="caution">
          The study needs {plural(places.beyondCap, "person", "people")} more than its spending cap allows.
          Raise the cap under Overview.
        </Notice>
      )}
      {isConnected && isOpen && places.toBuy > 0 && (
        <BuyPlaces studyId={study.id} count={places.toBuy} isDraft={isUnpublished} />
      )}
    </Card>
  );
}
