import { z } from "zod";
import { can, ROLES } from "@/lib/accounts/permissions";
import type { Operation } from "./operation";
import { OPERATIONS } from "./registry";

const JSON_TYPE = "application/json";

const PATH_PARAMETER_DESCRIPTIONS: Record<string, string> = {
  dataset: "The dataset's name or id.",
  run: "The run's label or id.",
};

export function openApiDocument(address: string): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const [operationId, operation] of Object.entries<Operation>(OPERATIONS))
    (paths[operation.path] ??= {})[operation.method] = { operationId, ...describe(operation) };
  return {
    openapi: "3.1.0",
    info: {
      title: "Compound Lab",
      version: "1",
      description: "Pull ratings and push predictions. Tokens are made on the Account page.",
    },
    servers: [{ url: `${address}/api/v1` }],
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      responses: {
        Failure: {
          description: "Nothing was changed, and the message names the cause.",
          content: { [JSON_TYPE]: { schema: schemaOf(z.object({ message: z.string() }), "output") } },
        },
      },
    },
  };
}

function describe({ path, summary, permission, query, body, isUpload, response, files }: Operation): object {
  const answer = response ?? (files ? undefined : z.object({}));
  return {
    summary,
    description: `Roles: ${ROLES.filter((role) => can({ role }, permission)).join(", ")}.`,
    parameters: [...listPathParameters(path), ...(query ? parametersOf(query) : [])],
    requestBody: body && {
      required: true,
      content: { [isUpload ? "multipart/form-data" : JSON_TYPE]: { schema: schemaOf(body, "input") } },
    },
    responses: {
      200: {
        description: summary,
        content: {
          ...(answer && { [JSON_TYPE]: { schema: schemaOf(answer, "output") } }),
          ...Object.fromEntries((files ?? []).map((type) => [type, {}])),
        },
      },
      default: { $ref: "#/components/responses/Failure" },
    },
  };
}

function listPathParameters(path: string): object[] {
  return [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    description: PATH_PARAMETER_DESCRIPTIONS[name!],
    schema: { type: "string" },
  }));
}

function parametersOf(query: z.ZodObject): object[] {
  const { properties = {}, required = [] } = schemaOf(query, "input");
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    required: required.includes(name),
    schema,
  }));
}

/** OpenAPI 3.1 takes JSON Schema 2020-12 as it is. */
function schemaOf(schema: z.ZodType, io: "input" | "output"): z.core.JSONSchema.BaseSchema {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io });
  return rest;
}
