import { useEffect, useReducer, useState } from "react";
import { callApi } from "@/components/ui/call-api";
import { messageOf } from "@/lib/errors";
import type { ImportJobInfo } from "@/lib/importing/import-jobs";
import type { ImportTarget } from "@/lib/importing/import-paths";
import { isUnfinished } from "@/lib/job-status";

const POLL_MS = 250;
const RETRY_MS = 2000;

export interface ImportJobHandle {
  job: ImportJobInfo;
  isBusy: boolean;
  /** The server could not be asked, or refused the options. */
  failure: string | null;
  /** The latest request waits for the one in hand, and replaces any that was waiting. */
  request: (options: ImportTarget) => void;
}

/** Follows an upload's job, and asks for further previews or the import. */
export function useImportJob(first: ImportJobInfo): ImportJobHandle {
  // A job that is under way keeps the outcome of the one before it.
  const [job, follow] = useReducer(
    (last: ImportJobInfo, now: ImportJobInfo) =>
      isUnfinished(now) ? { ...now, summary: last.summary, error: last.error } : now,
    first,
  );
  const [wanted, setWanted] = useState<ImportTarget | null>(null);
  const [isSending, setIsSending] = useState(false);
  const [failure, setFailure] = useState<string | null>(null);
  const isRunning = isUnfinished(job);
  const url = `/api/import/${job.id}`;

  useEffect(() => {
    if (!isRunning) return;
    const timer = setTimeout(
      () =>
        void callApi<ImportJobInfo>("GET", url).then(
          (now) => {
            setFailure(null);
            follow(now);
          },
          (error: unknown) => {
            setFailure(messageOf(error));
            // The job goes on without us, so keep asking.
            follow(job);
          },
        ),
      failure ? RETRY_MS : POLL_MS,
    );
    return () => clearTimeout(timer);
  }, [job, isRunning, url, failure]);

  useEffect(() => {
    if (isRunning || isSending || !wanted) return;
    const timer = setTimeout(() => {
      setIsSending(true);
      setWanted(null);
      setFailure(null);
      void callApi<ImportJobInfo>("PUT", url, wanted)
        .then(follow, (error: unknown) => setFailure(messageOf(error)))
        .finally(() => setIsSending(false));
    });
    return () => clearTimeout(timer);
  }, [isRunning, isSending, wanted, url]);

  return { job, isBusy: isRunning || isSending || wanted !== null, failure, request: setWanted };
}
