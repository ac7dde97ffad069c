/** Someone's text on one line, such that Markdown shows it as it is. */
export function plain(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replace(/[\\`*_[\]<>|~&]|^[#+=-]/g, "\\$&")
    .replace(/^(\d+)([.)] )/, "$1\\$2");
}

export function blockQuote(text: string): string {
  return text
    .split(/\n+/)
    .map((line) => `> ${plain(line.trim())}`)
    .join("\n>\n");
}

export function bullets(lines: string[]): string {
  return lines.map((line) => `- ${line}`).join("\n");
}

/** Nothing for a table without rows. */
export function table(header: string[], rows: string[][]): string {
  if (rows.length === 0) return "";
  return [header, header.map(() => "---"), ...rows.map((row) => row.map(plain))]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}

export function blocks(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
