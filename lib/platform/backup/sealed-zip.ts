// A zip whose comment, and so its last 64 bytes, is the SHA-256 of all bytes before them.
import { createHash } from "node:crypto";
import { type FileHandle, open, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { writeZip, type ZipEntry } from "@/lib/formats/write-zip";
import { syncDirectory } from "../sync-directory";
import { randomToken } from "../tokens";

const LABEL = "Compound Lab backup, SHA-256 of all before it: ";
const DIGITS = 64;

/** The file gets its name only once it is whole and on the disk. Returns its size. */
export async function writeSealedZip(
  path: string,
  entries: AsyncIterable<ZipEntry>,
  { signal, finalPath = () => path }: { signal?: AbortSignal; finalPath?: () => string } = {},
): Promise<number> {
  const draft = `${path}.draft-${randomToken(6)}`;
  const file = await open(draft, "wx", 0o600);
  try {
    const hash = createHash("sha256");
    let heldBack: Buffer = Buffer.alloc(0);
    for await (const chunk of writeZip(entries, { zip64: true, comment: LABEL + "0".repeat(DIGITS) })) {
      signal?.throwIfAborted();
      const bytes = Buffer.concat([heldBack, chunk]);
      heldBack = bytes.subarray(-DIGITS);
      const ready = bytes.subarray(0, -DIGITS);
      hash.update(ready);
      await file.appendFile(ready);
    }
    await file.appendFile(hash.digest("hex"));
    await file.sync();
    const { size } = await file.stat();
    await file.close();
    await rename(draft, finalPath());
    await syncDirectory(dirname(path));
    return size;
  } finally {
    await file.close();
    await rm(draft, { force: true });
  }
}

/** The checksum that the file states, or null if it does not end as a backup does. */
export async function readSeal(file: FileHandle): Promise<string | null> {
  const { size } = await file.stat();
  const end = Buffer.alloc(LABEL.length + DIGITS);
  if (size < end.length) return null;
  await file.read(end, 0, end.length, size - end.length);
  const text = end.toString("latin1");
  return text.startsWith(LABEL) ? text.slice(LABEL.length) : null;
}

export async function computeSeal(file: FileHandle): Promise<string> {
  const end = (await file.stat()).size - DIGITS - 1;
  const hash = createHash("sha256");
  for await (const chunk of file.createReadStream({
    start: 0,
    end,
    autoClose: false,
    highWaterMark: 2 ** 20,
  }))
    hash.update(chunk as Buffer);
  return hash.digest("hex");
}
