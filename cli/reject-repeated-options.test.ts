import { Command } from "commander";
import { expect, test } from "vitest";
import { queuesOption } from "./queues-option";
import { rejectRepeatedOptions } from "./reject-repeated-options";

function parseOptions(line) {
  const program = new Command().exitOverride().configureOutput({ writeErr() {} });
  const command = program
    .command("evaluate")
    .option("--dataset <name>")
    .option("--seed <number>", "", Number, 1)
    .option("--runs <label...>")
    .option("--json")
    .addOption(queuesOption());
  rejectRepeatedOptions(program);
  program.parse(["evaluate", ...line.split(" ")], { from: "user" });
  return command.opts();
}

test.each([
  ["--dataset a --dataset b", `'--dataset <name>' takes one value, but got "a" and "b"`],
  ["--seed=2 --json --seed=3", `'--seed <number>' takes one value, but got "2" and "3"`],
])("%s is rejected", (line, message) => {
  expect(() => parseOptions(line)).toThrow(message);
});

test("an equal value, a switch and a list can be repeated", () => {
  expect(
    parseOptions("--dataset a --dataset a --json --json --runs x y --runs z --queues gpu --queues imports"),
  ).toEqual({
    dataset: "a",
    seed: 1,
    json: true,
    runs: ["x", "y", "z"],
    queues: ["gpu", "imports"],
  });
});
