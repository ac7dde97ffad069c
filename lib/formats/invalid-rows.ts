import { cutShort, formatCount, listFirst, plural } from "@/lib/wording";

/** Messages listed in an error or a summary. Further rows are only counted. */
const MAX_LISTED_ROWS = 100;
/** Of the rows that one error message lists. */
const MAX_ERROR_LIST_LENGTH = 4000;
const MAX_LISTED_TABLES = 3;
const MAX_MESSAGE_LENGTH = 600;

/** The rows of one import that failed validation, keyed by their location (`Row.at`). */
export class InvalidRows {
  private readonly messages = new Map<string, string>();
  private readonly tableNames = new Set<string>();
  private droppedRatingCount = 0;

  get size(): number {
    return this.messages.size;
  }

  /** The number of ratings in these rows. */
  get ratingCount(): number {
    return this.droppedRatingCount;
  }

  has(at: string): boolean {
    return this.messages.size > 0 && this.messages.has(at);
  }

  /** Keeps the first message for each row. */
  add(tableName: string, at: string, message: string, ratingCount: number): void {
    if (this.messages.has(at)) return;
    this.messages.set(at, cutShort(message, MAX_MESSAGE_LENGTH));
    this.tableNames.add(tableName);
    this.droppedRatingCount += ratingCount;
  }

  /**
   * At most `MAX_LISTED_ROWS` messages of `maxLength` characters together, in file and line order, then the
   * number of unlisted rows. Advice that ends several messages is given only with the first.
   */
  listMessages(maxLength = MAX_ERROR_LIST_LENGTH): string[] {
    const { compare } = new Intl.Collator("en", { numeric: true });
    const entries = [...this.messages].sort(([a], [b]) => compare(a, b)).slice(0, MAX_LISTED_ROWS);
    const [listed, lastSentences] = [[] as string[], new Set<string>()];
    let length = 0;
    for (const [, message] of entries) {
      const [, cause, lastSentence = ""] = /^(.+\.) ([A-Z][^.]+\.)$/s.exec(message) ?? [];
      const line = cause && lastSentences.has(lastSentence) ? cause : message;
      lastSentences.add(lastSentence);
      if ((length += line.length + 1) > maxLength) break;
      listed.push(line);
    }
    const unlistedCount = this.size - listed.length;
    return unlistedCount > 0 ? [...listed, `… and ${formatCount(unlistedCount)} more.`] : listed;
  }

  /** The error message: the tables and the row count, then `advice`, then the rows. */
  describeAll(advice: string): string {
    const names = cutShort(listFirst([...this.tableNames], MAX_LISTED_TABLES), MAX_MESSAGE_LENGTH);
    return [`${names}: found ${plural(this.size, "invalid row")}. ${advice}`, ...this.listMessages()].join(
      "\n",
    );
  }
}
