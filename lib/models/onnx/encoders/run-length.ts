/** How many of the `waiting` inputs to run next. A short last run would be slow, so it joins the one before. */
export function nextRunLength(waiting: number, usual: number): number {
  return waiting < 1.5 * usual ? waiting : usual;
}
