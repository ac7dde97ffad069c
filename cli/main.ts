import { Command } from "commander";
import { version } from "@/package.json";
import { addAccountCommands } from "./commands/accounts";
import { addBackupCommands } from "./commands/backup";
import { addCorpusCommands } from "./commands/corpus";
import { addDoctorCommand } from "./commands/doctor";
import { addEvaluateCommand } from "./commands/evaluate";
import { addExportCommand } from "./commands/export";
import { addGenerateCommand } from "./commands/generate";
import { addJobsCommand } from "./commands/jobs";
import { addGoldCommands } from "./commands/gold";
import { addImportCommand } from "./commands/import";
import { addImportsCommands } from "./commands/imports";
import { addInstallCudaCommand } from "./commands/install-cuda";
import { addMineCommand } from "./commands/mine";
import { addPredictCommand } from "./commands/predict";
import { addRunsCommand } from "./commands/runs";
import { addServeCommand } from "./commands/serve";
import { addServersCommand } from "./commands/servers";
import { addSimulateCommand } from "./commands/simulate";
import { addWord2vecCommands } from "./commands/word2vec";
import { addWorkerCommand } from "./commands/worker";
import { runProgram } from "./run-program";

const program = new Command("compoundlab")
  .description("Rate, predict and evaluate how far a compound's meaning follows from its parts.")
  .version(version, "--version", "print the version");

for (const addCommand of [
  addServeCommand,
  addWorkerCommand,
  addImportCommand,
  addImportsCommands,
  addExportCommand,
  addCorpusCommands,
  addGenerateCommand,
  addMineCommand,
  addPredictCommand,
  addRunsCommand,
  addJobsCommand,
  addWord2vecCommands,
  addEvaluateCommand,
  addGoldCommands,
  addSimulateCommand,
  addAccountCommands,
  addBackupCommands,
  addDoctorCommand,
  addServersCommand,
  addInstallCudaCommand,
]) {
  addCommand(program);
}

await runProgram(program);
