import { LabError } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import { decryptCredential, encryptCredential } from "@/lib/platform/credentials/cipher";
import { db, lockName } from "@/lib/platform/database";
import { hasResults } from "./has-results";
import { noSuchServer } from "./list-servers";
import { serverInputSchema, showsKey } from "./server-input";

/** Adds a server, or changes the one of that name. `mode` refuses the other of the two. */
export async function saveServer(input: unknown, mode?: "add" | "change"): Promise<void> {
  const { name, apiKey: givenKey, isPaid, ...rest } = parseInput(serverInputSchema, input);
  await db().$transaction(async (tx) => {
    await lockName(tx, `model-server:${name}`);
    const old = await tx.modelServer.findUnique({ where: { name } });
    if (old && mode === "add") throw new LabError("conflict", `There is already a server named ${name}.`);
    if (!old && mode === "change") throw noSuchServer(name);
    if (old?.apiKey && givenKey === undefined && old.url !== rest.url)
      throw new LabError(
        "invalid",
        "A stored key is never sent to a new address. Enter the key for this address, or remove the key.",
      );
    // They would pass for the new model's, and one sweep could end up scored by both.
    if (old && old.model !== rest.model && (await hasResults(tx, name)))
      throw new LabError(
        "conflict",
        `Results are filed under the server ${name}, so its model stays. Add the other model as a server of another name.`,
      );

    // Without a new key the stored ciphertext is kept, even if this machine cannot decrypt it.
    const apiKey =
      givenKey === undefined ? (old?.apiKey ?? null) : givenKey && (await encryptCredential(givenKey));
    const plaintextKey = apiKey && (await decryptCredential(apiKey));
    if ([name, rest.url, rest.model].some((field) => showsKey(field, plaintextKey)))
      throw new LabError("invalid", "The name, address and model are shown, so they must not hold a key.");
    const keptIsPaid = givenKey === undefined ? old?.isPaid : undefined;
    const data = { ...rest, apiKey, isPaid: isPaid ?? keptIsPaid ?? apiKey !== null };
    await tx.modelServer.upsert({ where: { name }, create: { name, ...data }, update: data });
  });
}
