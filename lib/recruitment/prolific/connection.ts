import { z } from "zod";
import { LabError } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import { decryptCredential, encryptCredential } from "@/lib/platform/credentials/cipher";
import { describeUndecryptable } from "@/lib/platform/credentials/describe-credentials";
import { db } from "@/lib/platform/database";
import { type Actor, logEvent } from "@/lib/studies/log-event";
import { getAccountEmail, listProjects, type Project } from "./api";
import type { Caller } from "./request";

/** What may be shown of the lab's Prolific account. */
export interface Account {
  email: string;
  projects: Project[];
}

const tokenSchema = z.object({
  token: z
    .string()
    .trim()
    .regex(/^[!-~]{16,500}$/, "does not look like a Prolific API token"),
});

/** Keeps the token only once Prolific has accepted it. It serves every study of the lab. */
export async function connectProlific(input: unknown, actor: Actor): Promise<void> {
  const { token } = parseInput(tokenSchema, input);
  const email = await getAccountEmail({ token });
  const projects = (await listProjects({ token })).map((project) => ({ ...project }));
  const data = { token: await encryptCredential(token), email, projects };
  await db().prolificConnection.upsert({ where: { id: 1 }, create: data, update: data });
  await db().prolificStudy.updateMany({ data: { nextPollAt: new Date() } });
  await logInProlificStudies(actor, "Connected the lab to Prolific with an API token.");
}

export async function disconnectProlific(actor: Actor): Promise<void> {
  const { count } = await db().prolificConnection.deleteMany();
  if (count > 0) await logInProlificStudies(actor, "Removed the lab's Prolific API token.");
}

async function logInProlificStudies(actor: Actor, text: string): Promise<void> {
  const studies = await db().study.findMany({
    where: { status: { not: "draft" }, protocol: { path: ["recruitment"], equals: "prolific" } },
    select: { id: true },
  });
  for (const { id } of studies) await logEvent(db(), id, actor, text);
}

/** Null also if the token cannot be decrypted, so that pages ask for it again. */
export async function findAccount(): Promise<Account | null> {
  if (!(await findCaller())) return null;
  const account = await db().prolificConnection.findFirst({ select: { email: true, projects: true } });
  return account as Account | null;
}

/** Null if there is no token, or this machine cannot decrypt it. */
export async function findCaller(): Promise<Caller | null> {
  const connection = await db().prolificConnection.findFirst({ select: { token: true } });
  const token = connection && (await decryptCredential(connection.token));
  return token === null ? null : { token };
}

export async function getCaller(): Promise<Caller> {
  const caller = await findCaller();
  if (caller) return caller;
  throw new LabError(
    "conflict",
    (await db().prolificConnection.count()) > 0
      ? describeUndecryptable([{ kind: "prolific-token", id: "" }])
      : "Connect to Prolific with an API token first.",
  );
}
