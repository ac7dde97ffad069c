import { InvalidArgumentError, Option } from "commander";
import { splitCamelCase } from "@/lib/option-names";
import type { Parameter } from "@/lib/prediction/describe-parameters";

const flagOf = (name: string): string => splitCamelCase(name, "-");

export function optionFor({ name, description, kind, choices, defaultValue }: Parameter): Option {
  if (kind === "runs") return new Option(`--${flagOf(name)} <label...>`, description);
  const option = new Option(`--${flagOf(name)} <${kind}>`, description).default(defaultValue);
  if (kind === "choice") return option.choices(choices);
  return kind === "number" ? option.argParser(parseNumber) : option;
}

/** `--vary alpha=0.2,0.8`, which can be repeated. */
export function varyOption(parameters: Parameter[]): Option {
  return new Option("--vary <flag=a,b>", "one run for each value; repeat it for a grid").argParser(
    (text, earlier: Record<string, unknown[]> | undefined) => {
      const [, flag, list] = /^([^=]*)=(.+)$/.exec(text) ?? [];
      const parameter = parameters.find(({ name }) => flag === name || flag === flagOf(name));
      if (!parameter)
        throw new InvalidArgumentError(
          `Write a flag's name, = and its values. The flags are ${parameters.map(({ name }) => flagOf(name)).join(", ")}.`,
        );
      const values = list!
        .split(",")
        .map((value) => (parameter.kind === "number" ? parseNumber(value) : value.trim()));
      return { ...earlier, [parameter.name]: values };
    },
  );
}

export function parseNumber(text: string): number {
  if (text.trim() === "" || Number.isNaN(Number(text)))
    throw new InvalidArgumentError("It must be a number, such as 0.5.");
  return Number(text);
}
