import { LabError } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import { withoutFolder } from "@/lib/without-folder";
import { quoted } from "@/lib/wording";
import type { Method } from "./method";

const MOST_SETTINGS = 200;

type Values = Record<string, unknown>;

export interface Setting {
  parameters: Values;
  /** Tells it from the others in a label, as in " alpha=0.5". Empty if it is the only one. */
  suffix: string;
}

/** Each setting of the preset, crossed with each combination of the varied values, over the given parameters. */
export function expandSettings(
  method: Method,
  { parameters, preset, vary }: { parameters: Values; preset?: string; vary: Record<string, unknown[]> },
): Setting[] {
  let changes = preset === undefined ? [{}] : getPreset(method, preset);
  for (const [name, values] of Object.entries(vary)) {
    if (changes.length * values.length > MOST_SETTINGS)
      throw new LabError("too-large", `A grid can have ${MOST_SETTINGS} settings at most.`);
    changes = changes.flatMap((change) => values.map((value) => ({ ...change, [name]: value })));
  }
  const parsed = changes.map((change) => parseInput(method.parameters, { ...parameters, ...change }));
  const settings = [...new Map(parsed.map((setting) => [JSON.stringify(setting), setting])).values()];
  const differing = Object.keys(method.parameters.shape).filter(
    (name) => new Set(settings.map((setting) => JSON.stringify(setting[name]))).size > 1,
  );
  return settings.map((setting) => ({
    parameters: setting,
    suffix: differing
      .map((name) => (name in setting ? ` ${name}=${withoutFolder(String(setting[name]))}` : ""))
      .join(""),
  }));
}

function getPreset({ name, presets = {} }: Method, preset: string): Values[] {
  if (Object.hasOwn(presets, preset)) return presets[preset]!;
  const known = Object.keys(presets).join(", ") || "none";
  throw new LabError("invalid", `${name} has no preset ${quoted(preset)}. It has ${known}.`);
}
