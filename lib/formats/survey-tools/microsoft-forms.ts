import { matchKeys, type SurveyTool } from "./survey-tool";

/** Forms names its own columns in the account's language. */
const isStartTime = matchKeys(
  "starttime|startzeit|heurededébut|horadeinicio|horadeinício|oradiinizio|begintijd|starttid|starttidspunkt",
);
const isEmail = matchKeys("email|correoelectrónico|adressedemessagerie|postaelettronica|epost|mail");
const isCompletionTime = matchKeys(
  "completiontime|fertigstellungszeit|heuredefin|horadefinalización|horadeconclusão|oradicompletamento|tijdvanvoltooien",
);
const isOtherMetadata = matchKeys(
  "name|nom|nombre|nome|naam|lastmodifiedtime|totalpoints|quizfeedback|gradepostedtime",
);

export const microsoftForms: SurveyTool = {
  name: "Microsoft Forms",
  matches: (header) =>
    header.some(isStartTime) &&
    (header.some(isCompletionTime) || (/^id$/i.test(header[0]!) && header.some(isEmail))),
  // The ID column restarts at 1 in each form. Email is "anonymous" unless the form records names.
  fields: { email: isEmail, timestamp: isStartTime },
  metadata: (name) =>
    /^id$|^(points|feedback) - /i.test(name) || isCompletionTime(name) || isOtherMetadata(name),
};
