import { spellingKey } from "./spelling";

/** Equal for `fruitcake`, `Fruit cake` and `fruit-cake`. */
export function toClosedKey(text: string): string {
  return spellingKey(text).replaceAll(" ", "");
}

/** Returns a predicate for texts that contain `query`, ignoring case, spaces, hyphens and underscores. */
export function createSearchFilter(query: string): (text: string) => boolean {
  const key = toClosedKey(query);
  return (text) => key === "" || toClosedKey(text).includes(key);
}
