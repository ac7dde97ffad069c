// Published layouts, which are more than tables. To add one, write its reader and list it here.
import type { FoundFile } from "./bundle";
import { allJson } from "./composigen/read-all-json";
import { pictureSources, vqaScores } from "./composigen/read-picture-facts";
import { composiGenRelease } from "./composigen/read-release";
import type { Reading } from "./reading";
import { labRelease } from "./release/read-release";

/** A folder or zip that is read as a whole. Its files are keyed by their paths below the marker's folder. */
export interface Release {
  /** The name of the file that marks its top folder. */
  marker: string;
  /** Whether a folder with that file is this release. By default it is. */
  matches?(files: ReadonlyMap<string, FoundFile>): boolean;
  /** Gives what it finds to `reading.add`. */
  read(folder: string, files: ReadonlyMap<string, FoundFile>, reading: Reading): Promise<void>;
}

/** A JSON file with a shape of its own. */
export interface JsonLayout {
  /** Given the first member of the file's top object. */
  matches(key: string, value: unknown): boolean;
  /** Read before the tables, which may then refer to its compounds. */
  bringsCompounds?: boolean;
  read(path: string, json: unknown, reading: Reading): void;
}

/** The first that matches a folder takes all of it. */
export const RELEASES: Release[] = [labRelease, composiGenRelease];

export const JSON_LAYOUTS: JsonLayout[] = [allJson, vqaScores, pictureSources];
