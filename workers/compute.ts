// The entry point of a compute process; see lib/platform/compute.ts.
import workerpool from "workerpool";
import { writeAutomaticBackup } from "@/lib/backups/write-automatic-backup";
import { finishUpload } from "@/lib/corpora/upload-corpus";
import { lookUpGold, rankByGold } from "@/lib/datasets/look-up-gold";
import { buildDashboard } from "@/lib/dashboard/build-dashboard";
import { freezeGold } from "@/lib/evaluation/define-gold";
import { exportEvaluation } from "@/lib/exporting/export-evaluation";
import { saveExport } from "@/lib/exporting/export-file";
import { planGeneration, startGeneration } from "@/lib/generation/generate";
import { costOfRetrying, retryWithConsent } from "@/lib/generation/retry";
import { undoImport } from "@/lib/importing/history/undo-import";
import { importPaths } from "@/lib/importing/import-paths";
import { pushPredictions } from "@/lib/importing/push-predictions";
import { executeJob } from "@/lib/jobs/execute-job";
import { listCandidates } from "@/lib/mining/list-candidates";
import { saveNorms } from "@/lib/mining/norms";
import { saveSelection } from "@/lib/mining/save-selection";
import { logConsoleOutput, logCrashes } from "@/lib/platform/log";
import { yieldProcessor } from "@/lib/platform/priority";
import { findOutdatedRuns } from "@/lib/prediction/find-outdated-runs";
import { costOfUpdating, updateRuns } from "@/lib/prediction/update-runs";
import { previewStudy } from "@/lib/rating/preview";
import { browseAssignments } from "@/lib/review/browse-assignments";
import { advanceWave } from "@/lib/studies/advance-wave";
import { describeSetup } from "@/lib/studies/describe-setup";
import { launchStudy } from "@/lib/studies/launch-study";
import { browseItems } from "@/lib/studies/list-items";
import { measurePilot } from "@/lib/studies/measure-pilot";
import { monitorStudy } from "@/lib/studies/monitor-study";

const tasks = {
  writeAutomaticBackup,
  lookUpGold,
  rankByGold,
  buildDashboard,
  freezeGold,
  importPaths,
  undoImport,
  finishUpload,
  saveNorms,
  listCandidates,
  saveSelection,
  executeJob,
  findOutdatedRuns,
  costOfUpdating,
  updateRuns,
  planGeneration,
  startGeneration,
  costOfRetrying,
  retryWithConsent,
  exportEvaluation,
  saveExport,
  pushPredictions,
  monitorStudy,
  advanceWave,
  measurePilot,
  describeSetup,
  previewStudy,
  launchStudy,
  browseItems,
  browseAssignments,
};

export type ComputeTasks = typeof tasks;

yieldProcessor("computing");
logConsoleOutput();
logCrashes();
// Ctrl-C reaches the whole process group, but the parent decides when this process ends.
process.on("SIGINT", () => {});
workerpool.worker(tasks);
