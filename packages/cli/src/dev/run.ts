import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { makeFolder } from '@secondkey/config/text-files';
import { loadPolicy } from '@secondkey/policy-file';
import { randomHex } from '@secondkey/protocol';
import { lockFolder, stopSignal } from '@secondkey/runtime';
import { z } from 'zod';
import { type Shop, startShop } from '../../../../examples/shop/index.ts';
import { createApi } from '../api.ts';
import { keep } from '../deployment.ts';
import { readEnvFile, writeEnvFile } from '../env-file.ts';
import { CliError } from '../errors.ts';
import type { StackOptions } from '../stack.ts';
import { type ClientEnv, startEmbeddedGate } from './embedded-gate.ts';
import {
  ensurePrincipals,
  ensureWaitingRefund,
  examplePolicy,
  signInLinks,
  waitingForAdmin,
} from './example.ts';
import { type Prepared, welcome } from './welcome.ts';

export interface DevOptions extends StackOptions {
  example?: boolean;
}

const projectPolicy = 'secondkey.yaml';

export async function runDev({ dir, port, policy, example }: DevOptions): Promise<void> {
  const ownPolicy = policy ?? (!example && existsSync(projectPolicy) ? projectPolicy : undefined);
  if (ownPolicy !== undefined && !existsSync(ownPolicy))
    throw new CliError(`There is no policy file ${ownPolicy}.`);
  // The services would say the same, but only after the database has opened, which takes seconds.
  if (ownPolicy) loadPolicy(ownPolicy);
  const policyFile = ownPolicy ?? join(dir, 'example-policy.yaml');
  const envFile = join(dir, 'env');
  const hasTwoAdmins = z.stringbool().safeParse(process.env.SECONDKEY_TWO_ADMINS).data;

  makeFolder(dir, 0o700);
  // Taken before anything is written, so that a second start cannot disturb the first.
  const unlock = await lockFolder(dir);
  let shop: Shop | undefined;
  try {
    if (!existsSync(envFile)) console.error('Creating the database. Later starts are quicker.');
    if (!ownPolicy) await writeFile(policyFile, examplePolicy);

    const variables: Record<string, string> = {};
    if ((example || !ownPolicy) && !process.env.SHOP_URL) {
      variables.SHOP_TOKEN = keep(join(dir, 'shop-token'), randomHex);
      shop = await startShop({ token: variables.SHOP_TOKEN, stateFile: join(dir, 'shop.json') });
      variables.SHOP_URL = shop.url;
    }

    async function seed(client: ClientEnv) {
      const saved = existsSync(envFile) ? readEnvFile(envFile) : {};
      const tokens = ownPolicy ? undefined : await ensurePrincipals(client, saved);
      writeEnvFile(envFile, { ...client, ...variables, ...tokens });
      return tokens;
    }

    async function prepare(client: ClientEnv): Promise<Prepared> {
      const tokens = await seed(client);
      if (!tokens) return { links: await signInLinks(client, { admin: '/operations' }) };

      const agent = createApi(client.SECONDKEY_URL, tokens.SUPPORT_AGENT_TOKEN);
      const refund = await ensureWaitingRefund(agent, shop?.url ?? process.env.SHOP_URL ?? '');
      // A link for anyone but the admin would wait for a second one, at every start.
      if (hasTwoAdmins) {
        const waiting = await waitingForAdmin(createApi(client.SECONDKEY_URL, client.SECONDKEY_TOKEN));
        const links = await signInLinks(client, { admin: '/operations/principals' });
        return { links, seeded: { tokens, refund, twoAdmins: { waiting: [...waiting] } } };
      }
      const pages = {
        'support-lead': refund ? `/actions/${refund.id}` : '/',
        'finance-lead': '/',
        admin: '/operations',
      };
      return { links: await signInLinks(client, pages), seeded: { tokens, refund } };
    }

    // A new deployment gets the example's people before the setting is first on. One that exists never has it lifted.
    if (hasTwoAdmins && !ownPolicy && !existsSync(join(dir, 'deployment'))) {
      const alone = { ...variables, SECONDKEY_TWO_ADMINS: 'false' };
      await (await startEmbeddedGate({ dir, port: 0, policyFile, variables: alone, prepare: seed })).stop();
    }
    const gate = await startEmbeddedGate({ dir, port, policyFile, variables, prepare });
    const stopped = stopSignal();
    console.log(welcome({ url: gate.url, dir, policyFile, shopUrl: shop?.url, ...gate.prepared }));
    await stopped;
    await gate.stop();
  } finally {
    await shop?.stop();
    unlock();
  }
}
