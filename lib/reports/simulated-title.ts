/** Charts and tables are copied out of the page, so each one says it itself. */
export function titleFor(title: string, isSimulated: boolean): string {
  return isSimulated ? `${title} (simulated raters)` : title;
}
