import type { Protocol } from "./protocol";

const READING_SECONDS = 90;
const SECONDS_PER_EXTRA_QUESTION = 15;
const SHORTEST_TIME_LIMIT_MINUTES = 30;

/** What a study needs and costs. Money is in pence or cents. */
export interface Plan {
  items: number;
  batches: number;
  /** Questionnaires to be filled in, which is people unless they may repeat. */
  places: number;
  minutes: number;
  timeLimitMinutes: number;
  reward: number;
  /** One questionnaire's reward with the panel's fee. */
  costEach: number;
  /** Room for replacing excluded work, which is paid too. */
  mostPaid: number;
}

export function planStudy(protocol: Protocol, availableItems: number): Plan {
  const items = Math.min(availableItems, protocol.sampleSize ?? Infinity);
  const batches = Math.ceil(items / protocol.itemsPerQuestionnaire);
  const places = batches * protocol.ratersPerItem;
  const screens = (batches && Math.ceil(items / batches)) + protocol.checksPerQuestionnaire;
  const extras = protocol.background.length + (protocol.comprehension ? 1 : 0);
  const minutes = Math.ceil(
    (READING_SECONDS + extras * SECONDS_PER_EXTRA_QUESTION + screens * protocol.secondsPerItem) / 60,
  );
  const reward = Math.ceil((Math.round(protocol.hourlyPay * 100) * minutes) / 60);
  return {
    ...{ items, batches, places, minutes, reward },
    // Never less than the longest time that Prolific allows for such an estimate.
    timeLimitMinutes: Math.max(
      SHORTEST_TIME_LIMIT_MINUTES,
      Math.ceil(2 + 2 * minutes + 2 * Math.sqrt(minutes)),
    ),
    costEach: reward * (1 + protocol.feePercent / 100),
    mostPaid: places + Math.max(5, Math.ceil(places / 4)),
  };
}

export function formatMoney(cents: number, currency: string, language = "en"): string {
  return (cents / 100).toLocaleString(language, { style: "currency", currency });
}
