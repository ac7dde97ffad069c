import { googleForms } from "./google-forms";
import { gorilla } from "./gorilla";
import { jsPsych } from "./jspsych";
import { labelStudio } from "./label-studio";
import { limeSurvey } from "./limesurvey";
import { microsoftForms } from "./microsoft-forms";
import { mturk } from "./mturk";
import { pcIbex } from "./pcibex";
import { psychoPy } from "./psychopy";
import { qualtrics } from "./qualtrics";
import type { SurveyTool } from "./survey-tool";

/** The first match applies. Studies that recruit on MTurk copy its columns, so it follows the tools that host them. */
export const SURVEY_TOOLS: SurveyTool[] = [
  pcIbex,
  gorilla,
  psychoPy,
  jsPsych,
  labelStudio,
  limeSurvey,
  qualtrics,
  microsoftForms,
  mturk,
  googleForms,
];
