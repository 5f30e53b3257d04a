import { FileError } from '@secondkey/config/files';
import { parsePolicy, policyMiBMax } from '@secondkey/policy-file';
import { Access } from './access.ts';
import type { Description } from './description.ts';
import { chosenBy, type Operation, operationsIn } from './operations.ts';
import { comment, toYaml } from './print.ts';
import { toolFor } from './tool.ts';

/** Room for the rules that its owner will add. */
const policyBytesMax = 0.8 * policyMiBMax * 2 ** 20;
const toolKiBMax = Math.floor(policyBytesMax / 5 / 1024);
const ending = `\n${comment('A write asks these reviewers, unless a rule of its own says otherwise.')}\ndefaults:\n  reviewers: [reviewer]\n`;

export interface Imported {
  policy: string;
  tools: string[];
  leftOut: { operation: string; reason: string }[];
  warnings: string[];
}

/** A policy with one tool for each operation, or for each that one of the `only` patterns matches. */
export function importPolicy(description: Description, only: string[] = []): Imported {
  const imported: Omit<Imported, 'policy'> = { tools: [], leftOut: [], warnings: [] };
  const leaveOut = (operation: string, { message }: Error) =>
    void imported.leftOut.push({ operation, reason: message });
  const all = operationsIn(description, leaveOut);
  const access = new Access(description);
  const [texts, used] = [[] as string[], new Set<string>()];
  let bytes = 0;

  const credentialsNamed = (names: string[]) =>
    names.length === 0
      ? ''
      : `${toYaml({ credentials: Object.fromEntries(names.map((name) => [name, access.credentials.get(name)])) })}\n`;
  const policyOf = (names: string[], tools: string[]) =>
    `version: 1\n\n${credentialsNamed(names)}tools:\n${tools.join('\n')}${ending}`;

  function add(operation: Operation): void {
    if (bytes > policyBytesMax)
      throw new Error(`a policy can be ${policyMiBMax} MiB. Choose the part that you need with --only`);
    const { name } = operation;
    const { entry, credentials, takesKey, warnings } = toolFor(description, operation, access);
    const advice = takesKey
      ? `        ${comment('idempotent: 24h  # if the API remembers a key for that long, unclear calls are sent again')}\n`
      : '';
    // Laying out is slow, so what is plainly too large is refused before that.
    checkSize(JSON.stringify(entry).length / 2);
    const text = toYaml({ [name]: entry }, '  ') + advice;
    const size = Buffer.byteLength(text);
    checkSize(size);
    const names = credentials ? [credentials] : [];
    try {
      parsePolicy(policyOf(names, [text]), name);
    } catch (error) {
      throw error instanceof FileError ? new Error(error.problem.replace(`tools.${name}.`, '')) : error;
    }
    bytes += size + Buffer.byteLength(credentialsNamed(names.filter((each) => !used.has(each))));
    texts.push(text);
    for (const each of names) used.add(each);
    imported.tools.push(name);
    imported.warnings.push(...warnings.map((warning) => `${name}: ${warning}`));
  }

  for (const operation of only.length > 0 ? chosenBy(only, all) : all) {
    try {
      add(operation);
    } catch (error) {
      // Documents are malformed in every way, and none of them should cost more than its own operation.
      leaveOut(`${operation.name} (${operation.method} ${operation.path})`, error as Error);
    }
  }
  const policy = policyOf([...used], texts);
  return { ...imported, policy: preambleOf(description, access, policy) + policy };
}

function checkSize(bytes: number): void {
  if (bytes > toolKiBMax * 1024) throw new Error(`its schema alone takes over ${toolKiBMax} KiB`);
}

function preambleOf({ info }: Description, { variables }: Access, policy: string): string {
  const needed = [...variables].filter(([name]) => policy.includes(`\${${name}}`));
  const width = Math.max(...needed.map(([name]) => name.length));
  const lines = [
    `${[info?.title, info?.version].filter(Boolean).join(' ').slice(0, 200)}, from its OpenAPI document.`,
    'Delete the tools that your agents do not need. A read runs unasked, so look at what each one gives away.',
    '',
    'The executor needs these variables:',
    ...needed.slice(0, 100).map(([name, meaning]) => `  ${name.padEnd(width)}  ${meaning.slice(0, 200)}`),
  ];
  return `${lines.map(comment).join('\n')}\n`;
}
