import { serveOverStdio } from '@secondkey/mcp-gateway';
import { Duration, explainIssues } from '@secondkey/protocol';
import { apiFromEnv } from '../api.ts';
import { CliError } from '../errors.ts';

export function runGateway(options: { hold: string }): void {
  const hold = Duration.safeParse(options.hold);
  if (!hold.success) throw new CliError(`--hold: ${explainIssues(hold.error)}.`);
  // Refuses a missing or malformed address or token, in the words of every other command.
  apiFromEnv();
  const { SECONDKEY_URL: url = '', SECONDKEY_TOKEN: token = '' } = process.env;
  serveOverStdio({ url: url.trim(), token, holdMs: hold.data });
}
