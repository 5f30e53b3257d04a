import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { secrets } from './receivers.ts';

const ask = (id, more) => ({ id, verdict: 'ask', reason: 'REASON-TEXT', reviewers: ['support'], ...more });
const tool = (...rules) => ({
  risk: 'write',
  args: { type: 'object' },
  run: 'agent',
  summary: 'Do {what}',
  rules,
});

/** Opens a gate with a notifier's file, a few tools and the default tenant's people. */
export async function openWithNotifier(gate, config) {
  const dir = await mkdtemp(join(tmpdir(), 'secondkey-notifier-'));
  const file = join(dir, 'notifier.yaml');
  await writeFile(file, stringify({ version: 1, ...config }));
  Object.assign(gate.env, secrets, { SECONDKEY_NOTIFIER: file });
  await gate.open();
  await gate.setPolicy(({ tools }) => {
    tools.in_chat = tool(ask('in-chat', { chat: true }));
    tools.half_in_chat = tool(ask('half', { chat: true }), ask('other-half'));
    tools.in_a_hurry = tool(ask('soon', { expiresIn: '12s', escalate: { after: '1s', to: ['finance'] } }));
    tools.on_fire = tool(ask('fire', { emergency: { roles: ['finance'], reviewWithin: '1s' } }));
    tools.forbidden = tool({ id: 'never', verdict: 'block', reason: 'REASON-TEXT' });
  });
  const add = (id, kind, roles) => gate.root.addPrincipal({ id, kind, roles });
  return {
    agent: await add('support-agent', 'agent'),
    support: await add('support-lead', 'person', ['support']),
    finance: await add('finance-lead', 'person', ['finance']),
    removeFile: () => rm(dir, { recursive: true }),
  };
}

export async function noticesLogged(gate, subject) {
  return (await gate.log())
    .filter(({ statement }) => statement.type === 'secondkey.notice.v1' && statement.subject === subject)
    .map(({ statement }) => statement.claims);
}
