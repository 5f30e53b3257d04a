import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { randomHex } from '@secondkey/protocol';
import { stopSignal } from '@secondkey/runtime';
import { startShop } from '../../../../examples/shop/index.ts';
import { startEmbeddedGate } from '../dev/embedded-gate.ts';
import { ensurePrincipals } from '../dev/example.ts';
import { CliError, exitCodes } from '../errors.ts';
import { evidenceScenes } from './evidence.ts';
import { demoPolicy, refundScenes } from './refunds.ts';
import { createStage, type Stage, say } from './stage.ts';

const sceneTimeoutMs = 60_000;

const scenes = [...refundScenes, ...evidenceScenes];

export async function runDemo(): Promise<void> {
  const interrupted = stopSignal().then(() => 'interrupted' as const);
  const token = randomHex();
  const dir = await mkdtemp(join(tmpdir(), 'secondkey-demo-'));
  const shop = await startShop({ token });
  try {
    console.log('Starting the four services on a throw-away database, and a shop…');
    const policyFile = join(dir, 'policy.yaml');
    await writeFile(policyFile, demoPolicy);
    const gate = await startEmbeddedGate({
      dir,
      port: 0,
      policyFile,
      variables: { SHOP_URL: shop.url, SHOP_TOKEN: token, SECONDKEY_TWO_ADMINS: 'false' },
      prepare: async (client) => createStage(client, await ensurePrincipals(client), shop),
    });
    await playAll(gate.prepared, interrupted).finally(() => gate.stop());
  } finally {
    await shop.stop();
    await rm(dir, { recursive: true, force: true });
  }
}

async function playAll(stage: Stage, interrupted: Promise<'interrupted'>): Promise<void> {
  let failures = 0;
  for (const [index, scene] of scenes.entries()) {
    console.log(`\n${index + 1}. ${scene.title}`);
    const overdue = setTimeout(sceneTimeoutMs, new Error('it did not end in time'), { ref: false });
    const ending = await Promise.race([
      interrupted,
      overdue,
      scene.play(stage).catch((error: Error) => error),
    ]);
    if (ending === 'interrupted') throw new CliError('The demo was interrupted.');
    if (!ending) continue;
    say('FAILED', ending.message);
    failures += 1;
  }
  if (failures > 0) throw new CliError(`${failures} of ${scenes.length} scenes failed.`, exitCodes.refused);
  console.log(`\nAll ${scenes.length} scenes turned out as their titles say.`);
}
