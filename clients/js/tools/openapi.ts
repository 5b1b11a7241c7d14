// Turns a server's OpenAPI document into the client's types and its table of routes.

interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  enum?: string[];
  oneOf?: Schema[];
  allOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

interface Message {
  content?: Record<string, { schema?: Schema }>;
}

interface Operation {
  operationId: string;
  parameters?: {
    name: string;
    in: string;
    required?: boolean;
    description?: string;
    schema: Schema;
  }[];
  requestBody?: Message;
  responses: Record<string, Message>;
}

interface OpenApi {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}

const HEADER = "// Written by `npm run generate` from /openapi.json.\n";

/** A thread comes back as it was sent, so its time may be a number, and it has any other field. */
const THREAD = "{ id?: string; createdAt: string | number; [field: string]: unknown }";

const nameOf = (reference: string) => reference.replace(/.*\/|_/g, "");
const union = (types: string[]) => [...new Set(types)].join(" | ");

function comment(text: string | undefined, indent: string): string {
  return text ? `${indent}/** ${text.replace(/\s+/g, " ").replaceAll("*/", "*\\/")} */\n` : "";
}

/** `scope` goes before the name of each schema that is referred to. */
function typeOf(schema: Schema, scope: string, indent: string): string {
  const inner = (part: Schema) => typeOf(part, scope, indent);
  const operand = (part: Schema) =>
    part.oneOf || part.allOf || part.enum || Array.isArray(part.type)
      ? `(${inner(part)})`
      : inner(part);
  if (schema.$ref) return scope + nameOf(schema.$ref);
  if (schema.oneOf) return union(schema.oneOf.map(inner));
  if (schema.allOf) return schema.allOf.map(operand).join(" & ");
  if (schema.enum) return union(schema.enum.map((value) => JSON.stringify(value)));
  if (Array.isArray(schema.type))
    return union(schema.type.map((type) => inner({ ...schema, type })));
  if (schema.type === "array") return `${operand(schema.items ?? {})}[]`;
  if (schema.type === "integer") return "number";
  if (schema.type !== "object") return schema.type ?? "unknown";
  if (!schema.properties) return "Record<string, unknown>";
  const deeper = `${indent}  `;
  const fields = Object.entries(schema.properties).map(([name, field]) => {
    const key =
      (/^\w+$/.test(name) ? name : `"${name}"`) + (schema.required?.includes(name) ? "" : "?");
    const about = comment(
      field.description ?? field.oneOf?.find((part) => part.description)?.description,
      deeper,
    );
    return `${about}${deeper}${key}: ${typeOf(field, scope, deeper)};\n`;
  });
  return `{\n${fields.join("")}${indent}}`;
}

function schemas(api: OpenApi): string {
  const types = Object.entries(api.components.schemas).map(([name, schema]) => {
    const type = name === "Thread" ? THREAD : typeOf(schema, "", "");
    return `${comment(schema.description, "")}export type ${nameOf(name)} = ${type};\n`;
  });
  return [HEADER, ...types].join("\n");
}

function signature(operation: Operation): Schema {
  const json = (message?: Message) => message?.content?.["application/json"]?.schema;
  const properties: Record<string, Schema> = {};
  for (const place of ["query", "header"]) {
    const parameters = operation.parameters?.filter((parameter) => parameter.in === place) ?? [];
    if (parameters.length === 0) continue;
    const fields = parameters.map(({ name, description, schema }) => {
      const time = schema.$ref?.endsWith("/Timestamp");
      return [name, { ...(time ? { type: ["string", "number", "Date"] } : schema), description }];
    });
    const required = parameters.filter((parameter) => parameter.required).map(({ name }) => name);
    properties[place] = { type: "object", properties: Object.fromEntries(fields), required };
  }
  const body = json(operation.requestBody);
  if (body) properties.body = body;
  const successes = Object.entries(operation.responses).filter(([status]) =>
    status.startsWith("2"),
  );
  properties.reply = { oneOf: successes.map(([, reply]) => json(reply) ?? { type: "undefined" }) };
  return { type: "object", properties, required: Object.keys(properties) };
}

function operations(api: OpenApi): string {
  const routes: string[] = [];
  const properties: Record<string, Schema> = {};
  for (const [path, methods] of Object.entries(api.paths)) {
    for (const [method, operation] of Object.entries(methods)) {
      routes.push(`  ${operation.operationId}: ["${method.toUpperCase()}", "${path}"],\n`);
      properties[operation.operationId] = signature(operation);
    }
  }
  const types = typeOf(
    { type: "object", properties, required: Object.keys(properties) },
    "Api.",
    "",
  );
  return [
    HEADER,
    'import type * as Api from "./schemas.generated.ts";\n',
    `export const routes = {\n${routes.join("")}} as const;\n`,
    `export interface Operations ${types}\n`,
  ].join("\n");
}

/** Each generated file, and what it should hold for the server at `url`. */
export async function generate(url: string): Promise<[URL, string][]> {
  const api = (await (await fetch(`${url}/openapi.json`)).json()) as OpenApi;
  return [
    [new URL("../src/api/schemas.generated.ts", import.meta.url), schemas(api)],
    [new URL("../src/api/operations.generated.ts", import.meta.url), operations(api)],
  ];
}
