import { z } from "zod";
import { hasColumns, matchKeys, parseBoolean, type SurveyTool } from "./survey-tool";
import { stringifyNestedValues } from "./transform-table";

type JsonObject = Record<string, unknown>;

const taskSchema = z.object({
  data: z.record(z.string(), z.unknown()),
  annotations: z.array(
    z.object({
      id: z.unknown().optional(),
      completed_by: z
        .union([
          z.number(),
          z.string(),
          z.object({ id: z.number().optional(), email: z.string().optional() }),
        ])
        .nullish(),
      was_cancelled: z.boolean().nullish(),
      last_action: z.string().nullish(),
      result: z
        .array(z.object({ from_name: z.string().optional(), value: z.unknown().optional() }))
        .nullish(),
    }),
  ),
});

const hasSignature = (header: string[]): boolean =>
  hasColumns(header, "annotationid", "annotator", "leadtime|createdat");

/** One record per annotation, with the columns of the CSV export. Predictions and drafts are not annotations. */
function flattenTask({ data, annotations }: z.output<typeof taskSchema>): JsonObject[] {
  return annotations.map(({ id, completed_by: user, was_cancelled, last_action, result }) => {
    const answers = (result ?? []).flatMap(({ from_name: name, value }): [string, unknown][] =>
      name ? [[Object.hasOwn(data, name) ? `${name} rating` : name, value]] : [],
    );
    const annotator = user && typeof user === "object" ? (user.id ?? user.email) : user;
    return {
      ...data,
      ...Object.fromEntries(answers),
      annotator,
      annotation_id: id,
      lead_time: null,
      was_cancelled,
      last_action,
    };
  });
}

export const labelStudio: SurveyTool = {
  name: "Label Studio",
  matches: hasSignature,
  fields: { rater: matchKeys("annotator") },
  statusRules: [
    {
      column: matchKeys("wascancelled"),
      getExclusionReason: (cell) => (parseBoolean(cell) ? "skipped" : null),
    },
    {
      column: matchKeys("lastaction"),
      getExclusionReason: (cell) => (cell === "rejected" ? "rejected" : null),
    },
  ],
  metadata: matchKeys("id|annotationid|createdat|updatedat|leadtime|agreement|history"),
  responses: matchKeys("choices?|labels?|number"),
  flattenJson(entries) {
    const tasks = "annotations" in entries[0]! && z.array(taskSchema).safeParse(entries).data;
    if (tasks) return tasks.flatMap(flattenTask).map(stringifyNestedValues);
    // JSON-MIN has the columns of the CSV export.
    return entries.some((entry) => "annotation_id" in entry && hasSignature(Object.keys(entry)))
      ? entries.map(stringifyNestedValues)
      : null;
  },
};
