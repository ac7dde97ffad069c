import { z } from "zod";
import { withDatasetLock } from "@/lib/datasets/change-dataset";
import { LabError } from "@/lib/errors";
import { requiredText } from "@/lib/free-text";
import { parseInput } from "@/lib/parse-input";
import { db } from "@/lib/platform/database";
import { placeholdersIn } from "@/lib/studies/placeholders";
import { PROMPT_NAMES, type PromptName, PROMPTS, type Template, type Templates } from "./prompts";

const editSchema = z.object({ name: z.enum(PROMPT_NAMES), text: requiredText(8000) });

export interface TemplateVersion extends Template {
  /** Null for the built-in wording. */
  author: string | null;
}

/** Every version of each of a dataset's prompts, newest first. */
export async function listTemplates(datasetId: string): Promise<Record<PromptName, TemplateVersion[]>> {
  const rows = await db().promptTemplate.findMany({ where: { datasetId }, orderBy: { version: "desc" } });
  const versionsOf = (name: PromptName): TemplateVersion[] => [
    ...rows
      .filter((row) => row.name === name)
      .map(({ version, text, author }) => ({ version, text, author })),
    { version: 0, text: PROMPTS[name].text, author: null },
  ];
  return Object.fromEntries(PROMPT_NAMES.map((name) => [name, versionsOf(name)])) as Record<
    PromptName,
    TemplateVersion[]
  >;
}

/** The versions that apply now. */
export async function loadTemplates(datasetId: string): Promise<Templates> {
  const all = Object.entries(await listTemplates(datasetId));
  return Object.fromEntries(
    all.map(([name, [newest]]) => [name, { version: newest!.version, text: newest!.text }]),
  ) as Templates;
}

/** Adds a version, unless the wording is the same. */
export async function saveTemplate(datasetId: string, input: unknown, author: string): Promise<void> {
  const { name, text: typed } = parseInput(editSchema, input);
  const text = typed.replaceAll("\r\n", "\n");
  const { placeholders, needsOneOf } = PROMPTS[name];
  const allowed = [...placeholders, "language"];
  const used = placeholdersIn(text);
  const inBraces = (names: string[]): string[] => names.map((placeholder) => `{${placeholder}}`);
  const unknown = used.find((placeholder) => !allowed.includes(placeholder));
  if (unknown)
    throw new LabError(
      "invalid",
      `This prompt has no {${unknown}}. It can use ${inBraces(allowed).join(", ")}.`,
    );
  if (!needsOneOf.some((placeholder) => used.includes(placeholder)))
    throw new LabError("invalid", `This prompt must use ${inBraces(needsOneOf).join(" or ")}.`);

  await withDatasetLock(datasetId, async (tx) => {
    const last = await tx.promptTemplate.findFirst({
      where: { datasetId, name },
      orderBy: { version: "desc" },
    });
    if (text === (last ?? PROMPTS[name]).text) return;
    await tx.promptTemplate.create({
      data: { datasetId, name, version: (last?.version ?? 0) + 1, text, author },
    });
  });
}
