// Use cases do not know which interface shows their messages. They name an option as the REST API does,
// and the command line and the browser rewrite that reference in their own terms.

const REFERENCE = String.raw`option "([a-z][A-Za-z]*)"(?:: ("(?:[^"\\]|\\.)*"))?`;
const REFERENCE_PATTERN = new RegExp(REFERENCE, "g");
const PARENTHESIS_PATTERN = new RegExp(String.raw` \(${REFERENCE}(?:"(?:[^"\\]|\\.)*"|[^()"])*\)`, "g");

/** A reference to an option for use in a message, such as `option "as": "means"`. `name` is in camel case. */
export function describeOption(name: string, value?: string): string {
  return `option "${name}"${value === undefined ? "" : `: ${JSON.stringify(value)}`}`;
}

/** Rewrites each option reference in `message` as a flag, such as `--as means`. */
export function formatOptionsAsFlags(message: string): string {
  return message.replace(REFERENCE_PATTERN, (_, name: string, quotedValue?: string) => {
    const flag = `--${splitCamelCase(name, "-")}`;
    return quotedValue ? `${flag} ${quotedValue.replace(/^"([\w=.#-]+)"$/, "$1")}` : flag;
  });
}

/** Removes parentheses that start with an option reference, and puts other references into words. */
export function formatOptionsForBrowser(message: string): string {
  return message
    .replace(PARENTHESIS_PATTERN, "")
    .replace(
      REFERENCE_PATTERN,
      (_, name: string, quotedValue?: string) =>
        `the setting “${splitCamelCase(name, " ")}”${quotedValue ? ` (${quotedValue})` : ""}`,
    );
}

export function splitCamelCase(name: string, separator: string): string {
  return name.replace(/(?<=[a-z\d])[A-Z]/g, (letter) => separator + letter.toLowerCase());
}
