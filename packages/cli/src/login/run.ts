import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { makeFolder } from '@secondkey/config/text-files';
import { EnrolmentStarted, EnrolmentState, showHidden } from '@secondkey/protocol';
import { createApi, holderOf, isGateUrl, refusedWith } from '../api.ts';
import { writeEnvFile } from '../env-file.ts';
import { CliError, exitCodes } from '../errors.ts';
import { ownFile, ownFiles, savedIn } from '../hook/own-gate.ts';
import { commandLine } from '../invocation.ts';
import { thisMachine } from './machine.ts';
import { bareUrl, enrolledAgent } from './saved.ts';

const pollMs = 2000;
const silenceMsMax = 600_000;

/** It is kept from the start, so that a login which was interrupted goes on where it was. */
interface Attempt {
  token: string;
  code: string;
  link: string;
}

const stateOf = (url: string, { token }: Attempt) =>
  createApi(url, token).get('/auth/enrolment', EnrolmentState);

export async function login(address: string): Promise<void> {
  const url = bareUrl(address);
  if (!isGateUrl(url)) throw new CliError("Give the gate's address, such as https://secondkey.example.com.");

  const earlier = enrolledAgent({});
  // An agent whose owner is disabled is forbidden.
  const agent = earlier?.url === url && (await holderOf(url, earlier.token).catch(refusedWith('forbidden')));
  if (agent) {
    console.log(`This machine already has the agent ${agent.id}, which ${agent.owner ?? 'nobody'} owns.`);
    console.log(`To get another, delete ${ownFiles.agent()} and log in again.`);
    return;
  }
  if (earlier?.url === url) console.log("This machine's agent no longer works, so it asks for a new one.");
  else if (earlier) console.log(`This will replace the machine's agent at ${earlier.url}, in its hooks too.`);

  makeFolder(ownFile(), 0o700);
  const attempt = (await resume(url)) ?? (await start(url));
  const end = await follow(url, attempt);
  if (end.status === 'enrolled')
    writeEnvFile(ownFiles.agent(), { SECONDKEY_URL: url, SECONDKEY_TOKEN: attempt.token });
  rmSync(ownFiles.login(), { force: true });
  if (end.status !== 'enrolled')
    throw new CliError(
      `${whyNot(end, attempt)} To try again: ${commandLine(['login', url])}`,
      exitCodes.refused,
    );

  console.log(
    `This machine now has the agent ${end.agent}, which ${end.owner} owns. Decide its calls at ${url}.`,
  );
  console.log(`To gate a coding agent:\n  ${commandLine(['hook', 'install'])}`);
  if (bareUrl(savedIn(ownFiles.reviewer()).SECONDKEY_URL ?? '') === url)
    console.log(`Delete ${ownFiles.reviewer()}: an agent that reads it could vote with its token.`);
}

async function resume(url: string): Promise<Attempt | undefined> {
  const { url: savedUrl, token, code, link } = savedIn(ownFiles.login());
  if (savedUrl !== url || !token || !code || !link) return undefined;
  const attempt = { token, code, link };
  return ['pending', 'held', 'enrolled'].includes((await stateOf(url, attempt)).status) ? attempt : undefined;
}

async function start(url: string): Promise<Attempt> {
  const { token, code, link } = await createApi(url).post('/auth/enrolment', EnrolmentStarted, {
    body: thisMachine(),
  });
  writeEnvFile(ownFiles.login(), { url, token, code, link });
  return { token, code, link };
}

/** Says what it waits for whenever that changes, and gives the end. */
async function follow(url: string, attempt: Attempt): Promise<EnrolmentState> {
  let said = '';
  for (let heardAt = Date.now(); ; await sleep(pollMs)) {
    let news: string | undefined;
    try {
      const state = await stateOf(url, attempt);
      news = waitsFor(state, attempt);
      if (!news) return state;
      heardAt = Date.now();
    } catch (error) {
      // A gate that is restarting is waited for.
      const mayPass = error instanceof CliError && error.exitCode === exitCodes.unable;
      if (!mayPass || Date.now() - heardAt > silenceMsMax) throw error;
      news = `${error.message} Still trying.`;
    }
    if (news !== said) console.log(showHidden(news, { keepLines: true }));
    said = news;
  }
}

const pageOf = (action: string, { link }: Attempt) => new URL(`/actions/${action}`, link).href;

function waitsFor(state: EnrolmentState, attempt: Attempt): string | undefined {
  if (state.status === 'pending')
    return `Open this link, sign in, and confirm the code ${attempt.code}:\n  ${attempt.link}`;
  if (state.status !== 'held') return undefined;
  return (
    `Confirmed. This gate needs an admin other than you to approve a new agent:\n  ${pageOf(state.action, attempt)}\n` +
    'Waiting for that. You can stop with Ctrl-C, and run this command again later.'
  );
}

function whyNot(end: EnrolmentState, attempt: Attempt): string {
  if (end.status === 'refused') return `No admin approved the agent: see ${pageOf(end.action, attempt)}.`;
  return end.status === 'denied' ? 'The code was denied in the console.' : 'The code expired unconfirmed.';
}
