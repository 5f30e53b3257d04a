import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Action, Principal } from '@secondkey/protocol';
import { type Api, apiFromEnv, createApi, pageOf, signInLink } from '../api.ts';
import { CliError, exitCodes } from '../errors.ts';
import { openOwnGate, ownFiles, savedIn } from '../hook/own-gate.ts';
import { enrolledAgent } from '../login/saved.ts';
import { Keyboard } from './keyboard.ts';
import { review } from './review.ts';

const pollMs = 500;

export async function watch(): Promise<void> {
  const env = process.env.SECONDKEY_URL ? process.env : savedIn(ownFiles.reviewer());
  const agent = !env.SECONDKEY_URL && enrolledAgent();
  if (agent)
    throw new CliError(`This machine has no token that can vote. Decide in the console: ${agent.url}`);
  if (!env.SECONDKEY_URL)
    throw new CliError(
      "Run secondkey hook install first, or set SECONDKEY_URL and a reviewer's SECONDKEY_TOKEN.",
    );
  const isOwn = existsSync(ownFiles.policy()) && savedIn(ownFiles.gate()).SECONDKEY_URL === env.SECONDKEY_URL;
  const gate = isOwn ? await openOwnGate() : undefined;
  const keyboard = new Keyboard();
  try {
    const api = apiFromEnv(env);
    const me = await api.get('/v1/me', Principal);
    if (me.kind !== 'person') throw new CliError("watch takes a reviewer's token, not an agent's.");
    console.log(
      `Watching ${env.SECONDKEY_URL} as ${me.id}. Ctrl-C stops ${gate?.stop ? 'it, and the gate' : 'it'}.`,
    );
    const link = gate && (await signInLink(createApi(gate.url, gate.adminToken), me.id));
    if (link) console.log(`To decide in a browser, sign in once: ${link.url}`);
    await reviewEach(api, keyboard, env.SECONDKEY_URL.replace(/\/+$/, ''));
  } finally {
    keyboard.close();
    await gate?.stop?.();
  }
}

async function reviewEach(api: Api, keyboard: Keyboard, url: string): Promise<void> {
  const skipped = new Set<string>();
  let fault: string | undefined;
  while (!keyboard.closed.aborted) {
    try {
      const query = { awaiting: 'me', limit: Math.min(skipped.size + 1, 200) };
      const { items } = await api.get('/v1/actions', pageOf(Action), { query });
      if (fault) console.log('The gate answers again.');
      fault = undefined;
      const next = items.find(({ id }) => !skipped.has(id));
      if (next && (await review(api, keyboard, next, `${url}/actions/${next.id}`)) === 'skipped')
        skipped.add(next.id);
      if (next) continue;
    } catch (error) {
      // A gate that is restarting is waited for.
      if (!(error instanceof CliError) || error.exitCode !== exitCodes.unable) throw error;
      if (error.message !== fault) console.error(error.message);
      fault = error.message;
    }
    await sleep(pollMs);
  }
}
