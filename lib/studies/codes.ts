import { randomInt } from "node:crypto";
import { type Codes, ENDINGS } from "./endings";

// People retype these, so there are no look-alikes, and no vowels to spell words with.
const LETTERS = "BCDFGHJKMNPQRSTVWXZ346789";
const CODE_LENGTH = 8;

export function newCode(): string {
  return Array.from({ length: CODE_LENGTH }, () => LETTERS[randomInt(LETTERS.length)]).join("");
}

export function newCodes(): Codes {
  return Object.fromEntries(Object.keys(ENDINGS).map((ending) => [ending, newCode()])) as Codes;
}
