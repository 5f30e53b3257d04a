// Plays the host for one harmless call, with exactly what its settings say.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { type HostName, hosts } from '@secondkey/hosts';
import { type Handler, isOurs, readSettings, setups } from '@secondkey/hosts/setup';
import { showHidden } from '@secondkey/protocol';
import { z } from 'zod';
import policy from '../../../../examples/coding-agents.yaml';
import { CliError, exitCodes } from '../errors.ts';
import { commandLine } from '../invocation.ts';
import { enrolledAgent } from '../login/saved.ts';
import { ownFile, ownFiles, savedIn } from './own-gate.ts';
import { policyNews } from './own-policy.ts';
import { whyNotConfined } from './sandbox/index.ts';
import { installLine, refuseIfSkippedUntrusted, refusePowerShell } from './settings.ts';

const answerMsMax = 15_000;

const Said = z.object({
  reason: z.string().optional(),
  decision: z.string().optional(),
  systemMessage: z.string().optional(),
  hookSpecificOutput: z
    .object({ permissionDecision: z.string().optional(), permissionDecisionReason: z.string().optional() })
    .optional(),
});

function fail(message: string): never {
  throw new CliError(message, exitCodes.refused);
}

export async function check(host: HostName): Promise<void> {
  refusePowerShell(host);
  const [{ events }, setup] = [hosts[host], setups[host]];
  const file = setup.settingsFile();
  const settings = readSettings(file);
  const handlerOf = (event: string) =>
    settings.hooks[event]
      ?.filter(({ matcher }) => !matcher || matcher === '*')
      .flatMap(({ hooks }) => hooks)
      .find(isOurs) ?? fail(`${file} has no hook for every ${event}. Run: ${installLine(host)}`);
  const handlers = events.map(handlerOf);
  console.log(`ok  ${file} has the hook`);

  const why = await setup.whySkips(handlers);
  if (why) fail(`${host} would skip the hook, and run every call unchecked: ${why}.`);
  refuseIfSkippedUntrusted(host);
  console.log(`ok  nothing in your settings or this folder's makes ${host} skip it`);

  const call = {
    session_id: `check-${randomUUID()}`,
    cwd: process.cwd(),
    tool_name: setup.shellTool,
    tool_use_id: randomUUID(),
    tool_input: { command: 'pwd' },
    tool_response: { llmContent: process.cwd() },
  };
  const [before, after = ''] = events;
  let stray = '';
  const fire = async (event: string) => {
    const output = await ask(host, handlerOf(event), { ...call, hook_event_name: event });
    const [answer] = /\{(\}|"(decision|systemMessage|hookSpecificOutput)":.*)$/m.exec(output) ?? [];
    if (!answer) fail(`The hook failed: ${showHidden(output.trim(), { keepLines: true })}`);
    stray ||= output.replace(answer, '').trim();
    return Said.parse(JSON.parse(answer));
  };
  if (events.includes('SessionStart')) await fire('SessionStart');

  const { decision, reason, hookSpecificOutput: said } = await fire(before);
  if ((decision ?? said?.permissionDecision) === 'deny')
    fail(`The hook denied "pwd": ${reason ?? said?.permissionDecisionReason}\n${remedy()}`);
  console.log('ok  the gate allowed a harmless call');
  const { systemMessage } = await fire(after);
  if (systemMessage) fail(systemMessage);
  console.log('ok  the gate recorded its result');

  if (handlerOf(before).command?.includes('--canary=')) {
    const gap = await whyNotConfined(host);
    if (gap) fail(`The sandbox is not proven: ${gap}.`);
    console.log(`ok  the sandbox holds in ${host}, in this folder`);
  }

  const news = usesOwnGate(host) && policyNews(policy, host);
  if (news) console.log(`note  ${news}`);
  if (stray) {
    fail(
      `The shell prints "${showHidden(stray)}" beside the hook's answer. A denial holds, but ${host} ` +
        "reads nothing else that the hook says. Make the shell's start-up files print only in a terminal.",
    );
  }
}

function remedy(): string {
  const agent = enrolledAgent({});
  return agent
    ? `If the agent no longer works, run: ${commandLine(['login', agent.url])}`
    : `Your own gate runs in: ${commandLine(['watch'])}`;
}

const usesOwnGate = (host: HostName) =>
  !enrolledAgent({}) &&
  savedIn(ownFile(`${host}.env`)).SECONDKEY_URL === savedIn(ownFiles.gate()).SECONDKEY_URL;

async function ask(host: HostName, handler: Handler, event: object): Promise<string> {
  const { workspaceVariable } = hosts[host];
  const env = { ...process.env, ...(workspaceVariable && { [workspaceVariable]: process.cwd() }) };
  const input = JSON.stringify(event);
  if (handler.url) return post(handler.url, handler, input, env);

  const [shell, ...flags] = hosts[host].shell();
  const options = { input, env, timeout: answerMsMax, encoding: 'utf8' } as const;
  const { status, stdout, stderr, error } = spawnSync(shell, [...flags, handler.command ?? ''], options);
  if (error?.message.includes('ENOENT')) fail(`${host} runs its hooks in ${shell}, which is not installed.`);
  if (error?.message.includes('ETIMEDOUT'))
    fail(`The hook gave no answer in ${answerMsMax / 1000} s. Does the policy ask about "pwd"?`);
  return status === 0 || (status === exitCodes.unable && stdout.includes('"deny"'))
    ? stdout
    : fail(`The hook failed: ${showHidden(stderr.trim(), { keepLines: true })}`);
}

async function post(url: string, handler: Handler, body: string, env: NodeJS.ProcessEnv): Promise<string> {
  const filled = (value: string) =>
    value.replace(/\$(\w+)/g, (_, name: string) =>
      Buffer.from(env[name] || fail(`The hook's headers need ${name}, which is not set.`)).toString('latin1'),
    );
  const given = Object.entries(z.record(z.string(), z.string()).parse(handler.headers ?? {}));
  const headers = [
    ['content-type', 'application/json'],
    ...given.map(([name, value]) => [name, filled(value)]),
  ];
  const response = await fetch(url, {
    method: 'POST',
    headers,
    body,
    signal: AbortSignal.timeout(answerMsMax),
  }).catch(() => fail(`The gate does not answer at ${url}. Your own runs in: ${commandLine(['watch'])}`));
  const text = await response.text();
  return response.ok ? text : fail(`The gate answered ${response.status}: ${text}`);
}
