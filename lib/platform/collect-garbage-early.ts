import { setFlagsFromString } from "node:v8";

/**
 * On a machine with memory to spare, V8 lets the heap grow to four times what is in use before it collects.
 * A process that streams millions of rows calls this, so that its size follows what it really holds.
 */
export function collectGarbageEarly(): void {
  setFlagsFromString("--heap-growing-percent=30");
}
