import { existsSync } from 'node:fs';
import { pinOf } from '@secondkey/authority';
import { replaceFile } from '@secondkey/config/text-files';
import { canonicalJson, type Pin, Principal, sha256, showHidden } from '@secondkey/protocol';
import { parseReviewers, readReviewers } from '@secondkey/runtime';
import { parseDocument } from 'yaml';
import { apiFromEnv } from '../api.ts';
import { CliError, exitCodes } from '../errors.ts';
import { allPrincipals } from './principals.ts';

interface Options {
  file?: string;
  tenant?: string;
}

const emptyFile = `# The executor counts a step-up vote only from a passkey and a role that are listed here.
# Before you merge a new passkey, ask its owner whether they added it at that time.
version: 1
reviewers: []
`;

/** One person, as the file and the gate have them. */
interface Pair {
  id: string;
  pinned: Pin | undefined;
  live: Pin | undefined;
}

/** Cover is left out, since the file would keep a role after it had ended. */
function toPin({ id, tenant, roles, cover = {}, passkeys }: Principal): Pin {
  return { id, tenant, roles: roles.filter((role) => !Object.hasOwn(cover, role)), passkeys };
}

async function compare({ file = process.env.SECONDKEY_REVIEWERS || 'reviewers.yaml', ...scope }: Options) {
  const text = existsSync(file) ? readReviewers(file) : emptyFile;
  const pins = parseReviewers(text, file);
  const tenant = scope.tenant ?? (await apiFromEnv().get('/v1/me', Principal)).tenant;
  const people = (await allPrincipals(tenant)).filter(
    ({ disabled, passkeys }) => !disabled && passkeys.length > 0,
  );
  const live = people.map(toPin);
  const gone = pins.filter((pin) => pin.tenant === tenant && !pinOf(live, pin));
  const pairs = [...live, ...gone].map(
    (each): Pair => ({ id: each.id, pinned: pinOf(pins, each), live: pinOf(live, each) }),
  );
  return { file, text, pins, pairs };
}

function factsOf(pin: Pin | undefined): string[] {
  const passkeys = (pin?.passkeys ?? []).map(({ id, publicKey, origin, name, addedAt }) => {
    const fingerprint = sha256(canonicalJson([id, publicKey, origin])).slice(0, 16);
    return `passkey ${fingerprint}${name ? ` “${name}”` : ''}, added ${addedAt}`;
  });
  return [...(pin?.roles ?? []).map((role) => `role ${role}`), ...passkeys];
}

function differences({ id, pinned, live }: Pair): string[] {
  const [before, after] = [factsOf(pinned), factsOf(live)];
  return [
    ...before.filter((fact) => !after.includes(fact)).map((fact) => `- ${id}: ${fact}`),
    ...after.filter((fact) => !before.includes(fact)).map((fact) => `+ ${id}: ${fact}`),
  ].map((line) => showHidden(line));
}

export async function diff(options: Options): Promise<void> {
  const { file, pairs } = await compare(options);
  const lines = pairs.flatMap(differences);
  if (lines.length === 0) return console.log(`${file} agrees with the gate.`);
  console.log([`- is only in ${file}, and + only in the gate.`, ...lines].join('\n'));
  process.exitCode = exitCodes.refused;
}

/** Changes only the entries that differ, so that the file keeps its comments and its other tenants. */
export async function pin(ids: string[], options: Options): Promise<void> {
  const { file, text, pins, pairs } = await compare(options);
  const named = ids.map((id) => {
    const pair = pairs.find((each) => each.id.toLowerCase() === id.toLowerCase());
    if (!pair) throw new CliError(`${id} is no enabled person with a passkey, so there is nothing to pin.`);
    return pair;
  });
  const changed = [...new Set(ids.length > 0 ? named : pairs)].filter((pair) => differences(pair).length > 0);

  const document = parseDocument(text);
  if (pins.length === 0) document.set('reviewers', document.createNode([]));
  for (const { pinned, live } of changed) {
    if (live && pinned) document.setIn(['reviewers', pins.indexOf(pinned)], document.createNode(live));
    else if (live) document.addIn(['reviewers'], document.createNode(live));
  }
  for (const [index, each] of [...pins.entries()].reverse())
    if (changed.some(({ pinned, live }) => pinned === each && !live)) document.deleteIn(['reviewers', index]);

  const written = document.toString({ lineWidth: 0 });
  parseReviewers(written, file);
  replaceFile(file, written);
  const note = pairs.length === 0 ? ['Nobody has a passkey yet, so no step-up call can run.'] : [];
  console.log([...changed.flatMap(differences), ...note, `Wrote ${file}.`].join('\n'));
}
