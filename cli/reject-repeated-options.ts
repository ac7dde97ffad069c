import type { Command } from "commander";
import { quoted } from "@/lib/wording";

/**
 * Makes `command` and its subcommands fail when a single-valued option is given two values, where Commander would
 * use the last. A repeatable option is recognised by its parser, which collects the values in an array or object.
 */
export function rejectRepeatedOptions(command: Command): void {
  for (const option of command.options) {
    let firstValue: string | undefined;
    command.on(`option:${option.name()}`, (value?: string) => {
      firstValue ??= value;
      if (
        firstValue !== undefined &&
        value !== firstValue &&
        typeof command.getOptionValue(option.attributeName()) !== "object"
      )
        command.error(
          `error: option '${option.flags}' takes one value, but got ${quoted(firstValue)} and ${quoted(value ?? "")}`,
        );
    });
  }
  command.commands.forEach(rejectRepeatedOptions);
}
