import { existsSync } from "node:fs";
import { packagePath } from "@/lib/platform/config";

/** Published data lies beside the checkout, since its terms do not let us ship it. */
export function sharedPath(...parts: string[]): string {
  return packagePath("..", "shared", ...parts);
}

/** For `describeIfAble`. */
export function sharedObstacle(path: string): string | null {
  return existsSync(sharedPath(path)) ? null : `../shared/${path} is not there`;
}
