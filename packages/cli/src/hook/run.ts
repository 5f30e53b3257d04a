import { once } from 'node:events';
import { homedir } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { type Host, hosts } from '@secondkey/hosts';
import { Secondkey } from '@secondkey/sdk';
import { answerHook, defaultStateDir, folderStore, plainFetch, slackMs } from '@secondkey/sdk/internal';
import { exitCodes } from '../errors.ts';
import type { HookOptions } from './options.ts';
import { probeOf } from './sandbox/probe.ts';

const bytesMax = 32 * 1024 * 1024;
const readMsMax = 5000;

/** Every host blocks a call on exit code 2, and lets it go on after any other failure. */
export function block(cause: string): never {
  // Gemini CLI looks at standard error only if nothing else was printed.
  for (const write of [console.log, console.error]) write(`error: secondkey hook: ${cause}`);
  process.exit(exitCodes.unable);
}

/** Answers the event on standard input, and ends the process. */
export async function runHook({
  host,
  wait,
  gateTimeout,
  stateDir,
  onBehalfOf,
  canary,
}: HookOptions): Promise<void> {
  const waitMs = wait * 1000;
  const stopped = new AbortController();
  process.on('uncaughtException', (error) => block(String(error)));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'])
    process.on(signal, () => stopped.abort(`stopped by ${signal}`));
  // The last resort, for what no abort signal reaches.
  setTimeout(() => block('no answer in time'), waitMs + slackMs.hosts / 2).unref();

  const { SECONDKEY_URL: url, SECONDKEY_TOKEN: token } = process.env;
  if (!url || !token) {
    block(
      "it needs SECONDKEY_URL and an agent's SECONDKEY_TOKEN, in the environment or in --dotenv FILE. " +
        'Set it up with: secondkey hook install',
    );
  }
  const client = new Secondkey({ url, token, fetch: plainFetch });
  // A preloaded module or a wrapper around the hook may print too.
  const isCrowded = process.stdout.bytesWritten > 0 || Boolean(process.env.CLAUDE_CODE_SHELL_PREFIX);
  const adapter: Host = { ...hosts[host], ...(isCrowded && { losesEdits: true }) };
  const workspace = (adapter.workspaceVariable && process.env[adapter.workspaceVariable]) || undefined;
  // A host that cannot parse the hook's output would run the command without its guard.
  const prober = canary
    ? (folder: string) =>
        isCrowded ? 'something else may print beside the hook' : probeOf(host, canary, folder)
    : undefined;
  const output = await readJson(process.stdin)
    .then((event) =>
      answerHook(client, adapter, event, {
        waitMs,
        silenceMs: gateTimeout * 1000,
        context: { onBehalfOf, workspace, home: homedir() },
        storeFor: (session) => folderStore(stateDir ?? defaultStateDir(host), session),
        prober,
        pageOf: (id) => `${url.replace(/\/+$/, '')}/actions/${id}`,
        signal: stopped.signal,
      }),
    )
    .catch((error: Error) => block(`standard input is not a hook's event: ${error.message}`));
  if (stopped.signal.aborted) block(String(stopped.signal.reason));

  // One stray line beside the JSON makes a host ignore it, but nothing undoes the exit code.
  const refusal = adapter.ifUnread(output);
  await print(process.stdout, JSON.stringify(output));
  if (refusal) await print(process.stderr, refusal);
  // A connection that is still closing must not hold the tool back.
  process.exit(refusal ? exitCodes.unable : 0);
}

const print = (stream: Writable, line: string) =>
  new Promise<void>((done) => stream.write(`${line}\n`, (error) => (error ? block(error.message) : done())));

async function readJson(input: Readable): Promise<unknown> {
  const refuse = (why: string) => input.destroy(new Error(why));
  const timer = setTimeout(refuse, readMsMax, `it did not end within ${readMsMax / 1000} s`);
  const chunks: Buffer[] = [];
  let bytes = 0;
  input.on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > bytesMax) refuse(`it is over ${bytesMax} bytes`);
    else chunks.push(chunk);
  });
  await once(input, 'end');
  clearTimeout(timer);
  return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks)));
}
