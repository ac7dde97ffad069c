import { matchKeys, type SurveyTool } from "./survey-tool";

/** Forms names its own columns in the account's language. */
const isTimestamp = matchKeys(
  "timestamp|zeitstempel|horodateur|horodatage|marcatemporal|carimbodedatahora|informazionicronologiche",
  "tijdstempel|tidstämpel|tidsstempel|tidsmerke|aikaleima|sygnaturaczasowa|časováznačka|időbélyeg|zamandamgası",
  "отметкавремени|タイムスタンプ|타임스탬프|时间戳记|時間戳記",
);

/** A quiz adds a total, and two columns after each question. */
const isQuizColumn = (name: string): boolean => /^total score$|\[(score|feedback)\]$/i.test(name);

export const googleForms: SurveyTool = {
  name: "Google Forms",
  matches: (header) =>
    header.length > 1 && (isTimestamp(header[0]!) || (header.some(isTimestamp) && header.some(isQuizColumn))),
  hasWeakSignature: true,
  fields: {
    timestamp: isTimestamp,
    email: matchKeys(
      "username|emailaddress|nutzername|emailadresse|nomdutilisateur|adresseemail|emailadres|indirizzoemail",
      "nombredeusuario|direccióndecorreoelectrónico|nomedeusuário|endereçodeemail",
    ),
  },
  metadata: isQuizColumn,
};
