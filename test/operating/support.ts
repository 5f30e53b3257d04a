import { generateKeyPairSync } from 'node:crypto';
import { proposalRecord, publicKeyOf, services, unique } from '../support/index.ts';

export const trace = {
  traceparent: `00-${'a1'.repeat(16)}-${'b2'.repeat(8)}-01`,
  tracestate: 'shop=1,bank=2',
};

/** What every process of a gate exports. */
export async function scrape(gate) {
  const urls = new Set(services.map((service) => gate.process(service).url));
  const texts = await Promise.all([...urls].map(async (url) => (await fetch(`${url}/metrics`)).text()));
  const text = texts.join('\n');
  const value = (series) => {
    const line = text.split('\n').find((each) => each.startsWith(`secondkey_${series} `));
    return Number(line?.split(' ').at(-1));
  };
  return { text, value };
}

/** An agent that can also propose on Kafka. */
export async function kafkaAgent(gate, tenant) {
  const key = generateKeyPairSync('ed25519').privateKey;
  const client = await gate.root.addPrincipal({
    id: unique('agent'),
    kind: 'agent',
    tenant,
    keys: [publicKeyOf(key)],
  });
  const signer = { deployment: gate.deployment, tenant, agent: client.id, key };
  const record = (tool, args, idempotencyKey = unique('key')) =>
    proposalRecord(signer, { tool, args, idempotencyKey });
  return { client, key, record };
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
