import { randomUUID } from 'node:crypto';
import { serveOverStdio } from '@secondkey/mcp-gateway';
import { Duration, explainIssues } from '@secondkey/protocol';
import { apiFromEnv } from '../api.ts';
import { CliError } from '../errors.ts';

export function runGateway(options: { hold: string; runId?: string; onBehalfOf?: string }): void {
  const hold = Duration.safeParse(options.hold);
  if (!hold.success) throw new CliError(`--hold: ${explainIssues(hold.error)}.`);
  // Refuses a missing or malformed address or token, in the words of every other command.
  apiFromEnv();
  const { SECONDKEY_URL: url = '', SECONDKEY_TOKEN: token = '' } = process.env;
  const { runId, onBehalfOf } = options;
  const onFault = (error: unknown) =>
    console.error(`A call that was stopped could not be cancelled: ${(error as Error).message}`);
  serveOverStdio(
    { url: url.trim(), consoleUrl: url.trim(), token, holdMs: hold.data, onFault },
    {
      stated: { ...(runId && { runId }), ...(onBehalfOf && { onBehalfOf }) },
      // Claude Code gives its hooks the same id.
      runId: process.env.CLAUDE_CODE_SESSION_ID || `mcp-${randomUUID()}`,
    },
  );
}
