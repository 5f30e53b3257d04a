import { importPolicy, readDescription } from '@secondkey/openapi';
import { showHidden } from '@secondkey/protocol';
import { CliError, exitCodes } from '../errors.ts';
import { count } from '../policy/check.ts';

export async function runImport(file: string, { only = [] }: { only?: string[] }): Promise<void> {
  const read = await readDescription(file);
  const { policy, tools, leftOut, warnings } = importPolicy(read.description, only);
  for (const warning of [...read.warnings, ...warnings]) console.error(`warning: ${showHidden(warning)}`);
  for (const { operation, reason } of leftOut) console.error(showHidden(`left out: ${operation}: ${reason}`));
  if (tools.length === 0) {
    const which = only.length > 0 ? ` that matches ${only.join(' or ')}` : '';
    throw new CliError(
      `${file} has no operation${which}${leftOut.length > 0 ? ' and can be a tool' : ''}.`,
      exitCodes.refused,
    );
  }
  process.stdout.write(policy);
  console.error(
    `${count(tools.length, 'tool')}, ${leftOut.length} left out, ${count(warnings.length, 'warning')}`,
  );
}
