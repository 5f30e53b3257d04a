import { z } from 'zod';
import { type Kind, kinds } from './kinds.ts';
import { Name, Time } from './names.ts';
import { Statement } from './record.ts';

function jsonSchema(title: string, schema: z.ZodType): object {
  const { $schema, ...rest } = z.toJSONSchema(schema, {
    io: 'input',
    // A later release may add a field anywhere without a new type.
    override: ({ jsonSchema: part }) => {
      if (part.additionalProperties === false) delete part.additionalProperties;
    },
  });
  return { $schema, title, ...rest };
}

function schemasOf({ type, writers, data, claims }: Kind): [string, object][] {
  const body = z.object({
    specversion: z.literal('1.0'),
    id: Name,
    source: z.string(),
    type: z.literal(type),
    subject: Name,
    time: Time,
    salt: z.string(),
    data,
  });
  const statement = Statement.extend({ writer: z.enum(writers), type: z.literal(type), claims });
  return [
    [`${type}.body.json`, jsonSchema(`The body of ${type}`, body)],
    [`${type}.statement.json`, jsonSchema(`The statement of ${type}`, statement)],
  ];
}

/** The JSON Schemas of every kind of record, by their file names in `schemas/`. */
export const recordSchemas = Object.fromEntries(Object.values<Kind>(kinds).flatMap(schemasOf));
