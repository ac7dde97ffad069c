import { InvalidArgumentError, Option } from "commander";
import { QUEUES } from "@/lib/job-status";

export function queuesOption(): Option {
  return new Option(
    "--queues <names>",
    `the queues to serve, of ${QUEUES.join(",")} (default: all)`,
  ).argParser((text, earlier: string[] = []) => {
    const names = [...earlier, ...text.split(",").map((name) => name.trim())];
    const chosen = QUEUES.filter((queue) => names.includes(queue));
    if (chosen.length < new Set(names).size)
      throw new InvalidArgumentError(`The queues are ${QUEUES.join(", ")}.`);
    return chosen;
  });
}
