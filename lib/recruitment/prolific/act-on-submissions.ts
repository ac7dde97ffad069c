import { LabError } from "@/lib/errors";
import { ProlificError } from "./request";
import type { NamedSubmission } from "./submissions";

/** One at a time, to stay under Prolific's limit. A failure stops the rest, and says how far it got. */
export async function actOnSubmissions(
  submissions: NamedSubmission[],
  act: (submission: NamedSubmission) => Promise<void>,
): Promise<void> {
  for (const [done, submission] of submissions.entries()) {
    try {
      await act(submission);
    } catch (error) {
      if (!(error instanceof ProlificError)) throw error;
      const progress = `Stopped at submission ${submission.submissionId}, after ${done} of ${submissions.length}.`;
      throw new LabError(error.code, `${progress} ${error.message}`);
    }
  }
}
