const PLACEHOLDER = /\{(\w+)\}/g;

/** Fills each `{name}` in one pass, so that braces inside a value stay text. */
export function fillText(text: string, values: Record<string, string | number>): string {
  return text.replace(PLACEHOLDER, (whole, name: string) =>
    Object.hasOwn(values, name) ? String(values[name]) : whole,
  );
}

export function placeholdersIn(text: string): string[] {
  return [...text.matchAll(PLACEHOLDER)].map((match) => match[1]!);
}
