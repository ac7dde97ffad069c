import { z } from "zod";
import type { ModelKind } from "@/lib/models/catalogue";
import type { Method } from "./method";

/** What a parameter can name. `runs` is a list, and `vectors` a run that kept its vectors. See `listChoices`. */
export type Reference = "run" | "runs" | "vectors" | "corpus" | "gold" | "model";

export interface Parameter {
  name: string;
  title: string;
  description: string;
  kind: "text" | "number" | "choice" | Reference;
  choices: string[];
  defaultValue: string | number | undefined;
  /** Set for a model. */
  modelKind: ModelKind | undefined;
  /** It may be left empty, and the method then decides. */
  isOptional: boolean;
}

interface FieldSchema {
  type?: string;
  title?: string;
  description?: string;
  enum?: string[];
  default?: string | number;
  refersTo?: Reference;
  modelKind?: ModelKind;
  /** Maintained by the lab, and not offered as a field or flag. */
  isInternal?: boolean;
}

/** A method's parameters in the form that the command line and the browser both build their inputs from. */
export function describeParameters({ parameters }: Pick<Method, "parameters">): Parameter[] {
  const { properties, required = [] } = z.toJSONSchema(parameters);
  const fields = Object.entries(properties as Record<string, FieldSchema>);
  return fields
    .filter(([, field]) => !field.isInternal)
    .map(([name, field]) => ({
      name,
      title: field.title ?? name,
      description: field.description ?? "",
      kind: field.refersTo ?? (field.enum ? "choice" : field.type === "string" ? "text" : "number"),
      choices: field.enum ?? [],
      defaultValue: field.default,
      modelKind: field.modelKind,
      isOptional: !required.includes(name),
    }));
}

const runParameterCache = new WeakMap<Method, string[]>();

/** The names of the parameters whose values are labels of runs. */
export function listRunParameters(method: Method): string[] {
  if (!runParameterCache.has(method))
    runParameterCache.set(
      method,
      describeParameters(method).flatMap(({ name, kind }) =>
        ["run", "runs", "vectors"].includes(kind) ? name : [],
      ),
    );
  return runParameterCache.get(method)!;
}

/** The labels of the runs that a run with these parameters is built on. */
export function runsReferredTo(method: Method, parameters: Record<string, unknown>): string[] {
  return listRunParameters(method)
    .filter((name) => name in parameters)
    .flatMap((name) => [parameters[name]].flat().map(String));
}
