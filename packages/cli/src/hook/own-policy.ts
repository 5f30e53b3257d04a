// The policy of a developer's own gate, which follows the shipped one until they edit it.
import { existsSync, realpathSync } from 'node:fs';
import { readText, writePrivate } from '@secondkey/config/text-files';
import { sha256 } from '@secondkey/protocol';
import type { HostName } from '@secondkey/hosts';
import { ownFiles } from './own-gate.ts';
import { installLine } from './settings.ts';

/** What the releases wrote that kept no hash. */
const released = ['d7f9798c27cfab308ec2337dcbcc605e7c15d6eb2c5c6e12e780f1ba0a3a60f1'];

const textIn = (file: string) => (existsSync(file) ? readText(file) : undefined);

/** An editor that only saves the file may change its line ends. */
const hashOf = (text: string) => sha256(`${text.replaceAll('\r\n', '\n').trimEnd()}\n`);

function stateOf(shipped: string): 'missing' | 'current' | 'old' | 'old and edited' {
  const text = textIn(ownFiles.policy());
  if (text === undefined) return 'missing';
  const [own, written] = [hashOf(text), textIn(ownFiles.policyHash())?.trim()];
  if (own === hashOf(shipped)) return 'current';
  if (own === written || released.includes(own)) return 'old';
  return written === hashOf(shipped) ? 'current' : 'old and edited';
}

/** Gives whether it replaced an earlier one. Beside an edited policy, it leaves the shipped one to compare with. */
export function installPolicy(shipped: string): boolean {
  const state = stateOf(shipped);
  if (state === 'old and edited') {
    writePrivate(ownFiles.shippedPolicy(), shipped);
    return false;
  }
  if (state === 'missing') writePrivate(ownFiles.policy(), shipped);
  if (state === 'old') writePrivate(realpathSync(ownFiles.policy()), shipped);
  writePrivate(ownFiles.policyHash(), `${hashOf(shipped)}\n`);
  return state === 'old';
}

export function policyNews(shipped: string, host: HostName): string | undefined {
  const file = ownFiles.policy();
  const install = installLine(host);
  switch (stateOf(shipped)) {
    case 'old':
      return `${file} is an earlier version's policy. "${install}" replaces it.`;
    case 'old and edited':
      return (
        `${file} has your edits, and lacks this version's rules. Compare it with ${ownFiles.shippedPolicy()}, which ` +
        `"${install}" writes. To start from those rules, move your file away and install again.`
      );
    default:
      return undefined;
  }
}
