import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { LabError } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";

const webAddress = z.url({
  protocol: /^https?$/,
  error: "must be an address that starts with http:// or https://",
});

const oneWord = z
  .string()
  .trim()
  .regex(/^[!-~]+$/, "must be one word of plain letters, digits and signs");

export const GPU_PRECISIONS = ["fp32", "tf32", "fp16"] as const;

export const encryptionKeySchema = oneWord.min(32, "must be at least 32 characters, generated at random");

const environmentSchema = z.object({
  COMPOUNDLAB_HOME: z.string().optional(),
  COMPOUNDLAB_HOST: z.string().default("127.0.0.1"),
  COMPOUNDLAB_URL: webAddress.optional(),
  COMPOUNDLAB_ENCRYPTION_KEY: encryptionKeySchema.optional(),
  COMPOUNDLAB_BACKUP_DIRECTORY: z.string().optional(),
  COMPOUNDLAB_BACKUP_KEEP: z
    .string()
    .regex(/^\d+$/, "must be a whole number, or 0 to disable automatic backups")
    .transform(Number)
    .default(7),
  COMPOUNDLAB_COMPOSIGEN_URL: webAddress.optional(),
  COMPOUNDLAB_PROLIFIC_URL: webAddress.default("https://api.prolific.com"),
  // Set by `serve` for the web process, whose bundle cannot tell where the package lies.
  COMPOUNDLAB_PACKAGE_ROOT: z.string().optional(),
  // Set beside DATABASE_URL, for a process's children, when that is the embedded database's.
  COMPOUNDLAB_EMBEDDED_DATABASE: z.string().optional(),
  // Set by `simulate` for a web process that no annotator can reach.
  COMPOUNDLAB_TEMPORARY_WEB: z.string().optional(),
  PORT: z.coerce.number({ error: "must be a number from 1 to 65535" }).int().min(1).max(65535).default(3000),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must start with postgresql://")
    .optional(),
  REDIS_URL: z
    .string()
    .regex(/^rediss?:\/\//, "must start with redis:// or rediss://")
    .optional(),
  COMPOUNDLAB_S3_URL: webAddress
    .refine((url) => !/[@?#]/.test(url), "must be the bucket's plain address, without keys or a query")
    .optional(),
  COMPOUNDLAB_S3_KEY_ID: oneWord.optional(),
  COMPOUNDLAB_S3_SECRET: oneWord.optional(),
  COMPOUNDLAB_S3_REGION: oneWord.default("us-east-1"),
  HF_ENDPOINT: webAddress.optional(),
  HF_TOKEN: oneWord.optional(),
  COMPOUNDLAB_MODEL_MEMORY_GB: z.coerce.number({ error: "must be a number" }).positive().optional(),
  COMPOUNDLAB_GPU_MEMORY_GB: z.coerce.number({ error: "must be a number" }).positive().optional(),
  COMPOUNDLAB_GPU_PRECISION: z.enum(GPU_PRECISIONS, "must be fp32, tf32 or fp16").default("fp32"),
});

export interface Config {
  home: string;
  host: string;
  port: number;
  publicUrl: string | undefined;
  encryptionKey: string | undefined;
  backupDirectory: string;
  /** How many automatic backups of each reason are retained. 0 disables them. */
  backupRetentionCount: number;
  databaseUrl: string | undefined;
  isDatabaseEmbedded: boolean;
  redisUrl: string | undefined;
  bucket: { url: string; keyId: string; secret: string; region: string } | undefined;
  modelHubUrl: string | undefined;
  modelHubToken: string | undefined;
  modelMemoryGigabytes: number | undefined;
  gpuMemoryGigabytes: number | undefined;
  gpuPrecision: (typeof GPU_PRECISIONS)[number];
  composiGenUrl: string | undefined;
  prolificUrl: string;
  packageRoot: string;
  isTemporaryWeb: boolean;
}

export function config(): Config {
  // An empty variable, as compose files leave them, is an unset one.
  const given = Object.keys(environmentSchema.shape).map((name) => [name, process.env[name] || undefined]);
  const env = parseInput(environmentSchema, Object.fromEntries(given));
  const home = resolve(
    /* turbopackIgnore: true */ env.COMPOUNDLAB_HOME ??
      join(/* turbopackIgnore: true */ homedir(), ".compoundlab"),
  );
  return {
    home,
    host: env.COMPOUNDLAB_HOST,
    port: env.PORT,
    publicUrl: env.COMPOUNDLAB_URL && new URL(env.COMPOUNDLAB_URL).origin,
    encryptionKey: env.COMPOUNDLAB_ENCRYPTION_KEY,
    backupDirectory: resolve(
      /* turbopackIgnore: true */ env.COMPOUNDLAB_BACKUP_DIRECTORY ??
        join(/* turbopackIgnore: true */ home, "backups"),
    ),
    backupRetentionCount: env.COMPOUNDLAB_BACKUP_KEEP,
    databaseUrl: env.DATABASE_URL,
    isDatabaseEmbedded: env.COMPOUNDLAB_EMBEDDED_DATABASE !== undefined,
    redisUrl: env.REDIS_URL,
    bucket: bucketOf(env),
    modelHubUrl: env.HF_ENDPOINT,
    modelHubToken: env.HF_TOKEN,
    modelMemoryGigabytes: env.COMPOUNDLAB_MODEL_MEMORY_GB,
    gpuMemoryGigabytes: env.COMPOUNDLAB_GPU_MEMORY_GB,
    gpuPrecision: env.COMPOUNDLAB_GPU_PRECISION,
    composiGenUrl: env.COMPOUNDLAB_COMPOSIGEN_URL,
    prolificUrl: new URL(env.COMPOUNDLAB_PROLIFIC_URL).origin,
    isTemporaryWeb: env.COMPOUNDLAB_TEMPORARY_WEB !== undefined,
    // This file is two folders deep both as source and in dist/node.
    packageRoot: env.COMPOUNDLAB_PACKAGE_ROOT ?? dirname(dirname(dirname(fileURLToPath(import.meta.url)))),
  };
}

function bucketOf(env: z.output<typeof environmentSchema>): Config["bucket"] {
  const { COMPOUNDLAB_S3_URL: url, COMPOUNDLAB_S3_KEY_ID: keyId, COMPOUNDLAB_S3_SECRET: secret } = env;
  if (url && keyId && secret) return { url, keyId, secret, region: env.COMPOUNDLAB_S3_REGION };
  if (!url && !keyId && !secret) return undefined;
  throw new LabError(
    "invalid",
    "A bucket needs all of COMPOUNDLAB_S3_URL, COMPOUNDLAB_S3_KEY_ID and COMPOUNDLAB_S3_SECRET. Set the three, or none.",
  );
}

export function homePath(...parts: string[]): string {
  return join(/* turbopackIgnore: true */ config().home, ...parts);
}

export function packagePath(...parts: string[]): string {
  return join(/* turbopackIgnore: true */ config().packageRoot, ...parts);
}
