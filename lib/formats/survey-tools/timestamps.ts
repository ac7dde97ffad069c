const MS_PER_DAY = 86_400_000;
const SPREADSHEET_EPOCH_MS = Date.UTC(1899, 11, 30);
/** `13:00:05` or `13h00`, or `13.00.05` after a date. */
const TIME_PATTERNS = [/(\d{1,2})[:h](\d\d)(?::(\d\d))?/, / (\d{1,2})\.(\d\d)(?:\.(\d\d))?(?![\d.])/];

/** A local time as written, without its time zone. */
export interface Timestamp {
  /** Days since 1970 in ascending order, for both orders of day and month. Empty if the date is not three numbers. */
  days: number[];
  minuteOfDay: number;
  second: number | null;
}

/** Converts a spreadsheet's serial date, or Unix time in seconds or milliseconds. */
function convertNumericTime(text: string): string {
  if (/^\d{5}[.,]\d+$/.test(text))
    return new Date(SPREADSHEET_EPOCH_MS + Number(text.replace(",", ".")) * MS_PER_DAY + 500).toISOString();
  return /^\d{10}(\d{3})?$/.test(text) ? new Date(Number(text.padEnd(13, "0"))).toISOString() : text;
}

function listPossibleDays(date: string): number[] {
  const numbers = date.match(/\d+/g) ?? [];
  if (numbers.length !== 3) return [];
  const [year, first, second] = (numbers[0].length === 4 ? numbers : numbers.toReversed()).map(Number);
  return [
    [first!, second!],
    [second!, first!],
  ]
    .flatMap(([month, day]) =>
      month! > 12 ? [] : Date.UTC(2000 + (year! % 100), month! - 1, day) / MS_PER_DAY,
    )
    .sort((a, b) => a - b);
}

/** Null if `source` has no time of day. */
export function parseTimestamp(source: string): Timestamp | null {
  const text = convertNumericTime(source);
  const match = TIME_PATTERNS.map((pattern) => pattern.exec(text)).find(Boolean);
  if (!match) return null;
  const [, hour, minute, second] = match;
  const period = /\d\s?([ap])\.? ?m\b/i.exec(text)?.[1]!.toLowerCase();
  const hour24 = period ? (Number(hour) % 12) + (period === "p" ? 12 : 0) : Number(hour);
  return {
    days: listPossibleDays(text.slice(0, match.index)),
    minuteOfDay: hour24 * 60 + Number(minute),
    second: second === undefined ? null : Number(second),
  };
}

/** Whether `a` and `b` can be one instant in two time zones, which differ by multiples of 15 minutes. */
export function couldBeSameInstant(a: Timestamp, b: Timestamp): boolean {
  return (
    (a.minuteOfDay - b.minuteOfDay) % 15 === 0 &&
    // A spreadsheet writes seconds that it has dropped as 00.
    (!a.second || !b.second || a.second === b.second) &&
    (a.days.length * b.days.length === 0 ||
      a.days.some((day) => b.days.some((other) => Math.abs(day - other) <= 1)))
  );
}

/** In minutes, modulo 12 hours, since many languages' markers of a 12-hour clock are not parsed. */
export function getClockOffset(a: Timestamp, b: Timestamp): number {
  return (a.minuteOfDay - b.minuteOfDay + 1440) % 720;
}
