import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { makeSignature } from "better-auth/crypto";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { issueToken } from "@/lib/accounts/api-tokens";
import { currentMember } from "@/lib/accounts/auth";
import { issueInvitation, issueResetLink } from "@/lib/accounts/issue-link";
import { signIn } from "@/lib/accounts/sign-in";
import { checkEncryptionKey } from "@/lib/doctor/check-encryption-key";
import { listTables } from "@/lib/platform/backup/catalogue";
import { writeBackup } from "@/lib/platform/backup/write-backup";
import { homePath, packagePath } from "@/lib/platform/config";
import { readEncryptionKey } from "@/lib/platform/credentials/encryption-key";
import {
  CREDENTIAL_COLUMNS,
  listUndecryptableCredentials,
} from "@/lib/platform/credentials/stored-credentials";
import { db, installation } from "@/lib/platform/database";
import { oncePerProcess } from "@/lib/platform/once-per-process";
import { closeConnections, openLab } from "@/lib/platform/open-lab";
import { withSession } from "@/lib/platform/session";
import { randomToken, sha256 } from "@/lib/platform/tokens";
import { getLaunchedStudy } from "@/lib/studies/find-study";
import { connectProlific, findAccount, getCaller } from "@/lib/recruitment/prolific/connection";
import { pollProlific } from "@/lib/recruitment/prolific/poll";
import { verifyArrival } from "@/lib/recruitment/prolific/verify-arrival";
import { saveServer } from "@/lib/servers/save-server";
import { getServerAccess } from "@/lib/servers/server-access";
import { tryServer } from "@/lib/servers/try-server";
import { listFixtures, moveToNewLab, readZip, restore } from "@/test-support/backups";
import { query } from "@/test-support/databases";
import { ProlificStandIn } from "@/test-support/prolific/stand-in";
import { runCli } from "@/test-support/run-cli";
import { scratchFolder } from "@/test-support/scratch";
import { loadTables } from "./load-tables";
import { openBackup } from "./open-backup";
import { resumeLab } from "./pause";

/** Written by the last version that stored credentials as plaintext. */
const [PLAINTEXT_FIXTURE] = listFixtures();
const ADMIN = { email: "admin@lab.test", password: "a long test password" };
const SERVER = { name: "paid", protocol: "chat", url: "https://models.example/v1" };
const SERVER_KEY = "server-key-0123456789";

/** The names of the secrets that any entry of the backup contains, as text, hex or Base64. */
async function findSecrets(file, secrets) {
  const contents = Buffer.concat([readFileSync(file), ...(await readZip(file)).values()]);
  const listEncodings = (text) => [
    text,
    ...["hex", "base64url"].map((name) => Buffer.from(text).toString(name)),
  ];
  return Object.keys(secrets).filter((name) =>
    listEncodings(secrets[name]).some((text) => contents.includes(text)),
  );
}

async function readFixtureSecrets() {
  const entries = await readZip(PLAINTEXT_FIXTURE);
  const { tables } = JSON.parse(entries.get("manifest.json"));
  const readValue = (table, column) =>
    String(entries.get(`tables/${table}.tsv`)).split("\t")[
      tables.find(({ name }) => name === table).columns.indexOf(column)
    ];
  return {
    authSecret: readValue("Installation", "authSecret"),
    prolificToken: readValue("ProlificConnection", "token"),
    linkHash: readValue("AccessLink", "tokenHash"),
  };
}

/** Better Auth is configured once per process, with the secret and the database of that moment. */
const resetAuth = () => oncePerProcess("auth", () => undefined).take();

async function findMemberByCookie(sessionToken, secret) {
  resetAuth();
  const name = `${(await installation()).queuePrefix.slice(0, 20)}.session_token`;
  const value = encodeURIComponent(`${sessionToken}.${await makeSignature(sessionToken, secret)}`);
  return currentMember(new Headers({ cookie: `${name}=${value}` }));
}

async function createSession() {
  resetAuth();
  const request = new Request("http://localhost:3000/api/auth/sign-in/email", { method: "POST" });
  await signIn(request, ADMIN, "127.0.0.1");
  return (await db().session.findFirstOrThrow()).token;
}

async function connectFakeProlific() {
  const prolific = await new ProlificStandIn().start();
  onTestFinished(() => prolific.stop());
  vi.stubEnv("COMPOUNDLAB_PROLIFIC_URL", prolific.url);
  await connectProlific({ token: prolific.token }, "admin");
  return prolific.token;
}

async function createLabWithCredentials() {
  await moveToNewLab();
  await restore(PLAINTEXT_FIXTURE);
  await saveServer({ ...SERVER, apiKey: SERVER_KEY });
  return connectFakeProlific();
}

test("a backup contains no credential, session, one-time link or signing secret", async () => {
  const prolificToken = await createLabWithCredentials();
  const { id: userId } = await db().user.findFirstOrThrow();
  const [invitation, resetLink] = [await issueInvitation("admin"), await issueResetLink(ADMIN.email)].map(
    (path) => path.split("/").at(-1),
  );
  const [urlPassword, verification] = [randomToken(), randomToken()];
  await db().job.updateMany({ data: { error: `Cannot fetch https://lab:${urlPassword}@hub.example/model` } });
  const times = { createdAt: new Date(), updatedAt: new Date(), expiresAt: new Date() };
  await db().verification.create({ data: { id: "id", identifier: "none", value: verification, ...times } });
  const secrets = {
    prolificToken,
    serverKey: SERVER_KEY,
    encryptionKey: await readEncryptionKey(),
    authSecret: (await installation()).authSecret,
    sessionToken: await createSession(),
    password: ADMIN.password,
    apiToken: (await issueToken(userId, { name: "script" })).token,
    invitation,
    invitationHash: sha256(invitation),
    resetLink,
    resetLinkHash: sha256(resetLink),
    verification,
    urlPassword,
  };
  const { file } = await writeBackup();
  expect(await findSecrets(file, { ...secrets, email: ADMIN.email })).toEqual(["email"]);

  const storedRows = JSON.stringify([
    await db().modelServer.findMany(),
    await db().prolificConnection.findMany(),
  ]);
  for (const credential of [prolificToken, SERVER_KEY]) expect(storedRows).not.toContain(credential);
});

test("every column that may hold a secret is encrypted or known to be safe in a backup", async () => {
  const tables = await withSession(await moveToNewLab(), listTables);
  const encrypted = CREDENTIAL_COLUMNS.map(({ table, column }) => `${table}.${column}`);
  const others = tables
    .flatMap(({ name, columns }) => columns.map((column) => `${name}.${column}`))
    .filter((name) => /(token|secret|password|apiKey|credential)$/i.test(name) && !encrypted.includes(name));
  expect(others.sort(), "Add a credential to CREDENTIAL_COLUMNS, or list another column here").toEqual([
    // Better Auth's columns for OAuth, which is not enabled, and a hash.
    "Account.accessToken",
    "Account.idToken",
    "Account.password",
    "Account.refreshToken",
    // Left out of backups.
    "Installation.authSecret",
    "Session.token",
    // The public part of the annotators' link.
    "Study.linkToken",
  ]);
});

describe("a lab of the version that stored plaintext", () => {
  /** Loads the fixture's rows without migrating them. */
  async function createOldLab() {
    const url = await moveToNewLab("template0");
    const backup = await openBackup(PLAINTEXT_FIXTURE);
    const [oldRoot, currentRoot] = [scratchFolder(), packagePath()];
    for (const name of backup.manifest.migrations)
      cpSync(packagePath("prisma/migrations", name), join(oldRoot, "prisma/migrations", name), {
        recursive: true,
      });
    vi.stubEnv("COMPOUNDLAB_PACKAGE_ROOT", oldRoot);
    await withSession(url, (client) => loadTables(client, backup)).finally(() => backup.close());
    vi.stubEnv("COMPOUNDLAB_PACKAGE_ROOT", currentRoot);
    return url;
  }

  async function expectSecretsReplaced({ authSecret, prolificToken }) {
    expect([await db().session.count(), await db().verification.count()]).toEqual([0, 0]);
    const sessionToken = await createSession();
    expect(await findMemberByCookie(sessionToken, (await installation()).authSecret)).toMatchObject({
      role: "admin",
    });
    expect(await findMemberByCookie(sessionToken, authSecret)).toBeNull();
    expect((await db().prolificConnection.findFirstOrThrow()).token).toMatch(/^encrypted:/);
    expect(await getCaller()).toEqual({ token: prolificToken });
  }

  test("is upgraded, and the backup before its migration contains no secret", async () => {
    const url = await createOldLab();
    const secrets = { ...(await readFixtureSecrets()), serverKey: SERVER_KEY, sessionToken: randomToken() };
    await query(
      url,
      `UPDATE "ModelServer" SET "apiKey" = '${SERVER_KEY}' WHERE protocol = 'chat';
       UPDATE "Session" SET token = '${secrets.sessionToken}'`,
    );
    await openLab();
    await expectSecretsReplaced(secrets);
    expect(await getServerAccess("stand-in-1")).toMatchObject({ apiKey: SERVER_KEY });

    const [file] = readdirSync(homePath("backups")).map((name) => homePath("backups", name));
    expect(await findSecrets(file, secrets)).toEqual([]);
    expect(await restore(file, { replace: true })).toMatchObject({ undecryptableCredentials: [] });
    expect(await getCaller()).toEqual({ token: secrets.prolificToken });
    expect(await getServerAccess("stand-in-1")).toMatchObject({ apiKey: SERVER_KEY });
    expect(await getServerAccess("stand-in-2")).toMatchObject({ apiKey: null });
  });

  test("is restored with its credentials encrypted, and its signing secret signs nobody in", async () => {
    await moveToNewLab();
    expect(await restore(PLAINTEXT_FIXTURE)).toMatchObject({ undecryptableCredentials: [] });
    await expectSecretsReplaced(await readFixtureSecrets());
  });
});

test("after a restore without the key, the admin is told what to enter again and the lab works meanwhile", async () => {
  await createLabWithCredentials();
  const { file } = await writeBackup();
  await moveToNewLab();
  await closeConnections();
  const { code, stdout } = await runCli(["restore", file]);
  const expectedMessage =
    'cannot decrypt the Prolific API token and the key of the server "paid". Enter them again';
  expect([code, stdout]).toEqual([0, expect.stringContaining(expectedMessage)]);
  expect(await checkEncryptionKey()).toMatchObject({
    verdict: "warning",
    detail: expect.stringContaining(expectedMessage),
  });

  await resumeLab(null);
  const counterpart = await db().prolificStudy.findFirstOrThrow();
  await pollProlific();
  expect(await db().prolificStudy.findFirstOrThrow()).toEqual(counterpart);
  expect(await verifyArrival(await getLaunchedStudy(counterpart.studyId), "person", "visit")).toBe(
    "unchecked",
  );
  expect(await findAccount()).toBeNull();
  await expect(getCaller()).rejects.toThrow("cannot decrypt the Prolific API token");
  expect(await tryServer("paid")).toEqual([
    { verdict: "fails", text: expect.stringContaining("Enter it again") },
  ]);

  await saveServer({ ...SERVER, apiKey: SERVER_KEY });
  await connectFakeProlific();
  expect(await listUndecryptableCredentials()).toEqual([]);
});

test("a machine with the wrong key destroys no credential by starting, editing, backing up or restoring", async () => {
  const prolificToken = await createLabWithCredentials();
  const originalKey = await readEncryptionKey();
  vi.stubEnv("COMPOUNDLAB_ENCRYPTION_KEY", randomToken(32));
  await openLab();
  await expect(getServerAccess("paid")).rejects.toThrow("set COMPOUNDLAB_ENCRYPTION_KEY on every machine");
  await saveServer({ ...SERVER, isPaid: false });
  const { file } = await writeBackup();
  await moveToNewLab();
  expect((await restore(file)).undecryptableCredentials).toHaveLength(2);

  vi.stubEnv("COMPOUNDLAB_ENCRYPTION_KEY", originalKey);
  expect(await getCaller()).toEqual({ token: prolificToken });
  expect(await getServerAccess("paid")).toMatchObject({ apiKey: SERVER_KEY });
  expect(await checkEncryptionKey()).toMatchObject({ verdict: "ok" });
});
