import { PolicyEntry } from '@secondkey/policy-file';
import { z } from 'zod';
import { TestFile } from './test-file.ts';

/** Draft 7 is the one that every editor reads. */
const forEditors = (title: string, schema: z.ZodType) => ({
  title,
  ...z.toJSONSchema(schema, { io: 'input', target: 'draft-7' }),
});

/** By their file names in `schemas/`. */
export const editorSchemas = {
  'policy.json': forEditors('A Secondkey policy', PolicyEntry),
  'policy-tests.json': forEditors('Tests of a Secondkey policy', TestFile),
};

export function printSchema({ tests }: { tests?: boolean }): void {
  console.log(JSON.stringify(editorSchemas[tests ? 'policy-tests.json' : 'policy.json'], null, 2));
}
