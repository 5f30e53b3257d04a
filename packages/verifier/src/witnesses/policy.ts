// C2SP tlog-policy: which witnesses there are, and which of them make a quorum.
import { ConfigError } from '@secondkey/config';
import { readText } from '@secondkey/config/text-files';
import { keyId, keyTypes } from '../checkpoint.ts';

const witnessesMax = 64;
const groupsMax = 64;

export interface Witness {
  /** What the file calls it. */
  name: string;
  /** What it calls itself in a signature line. */
  keyName: string;
  publicKey: string;
  url: string | undefined;
}

type Member = Witness | { needs: number; members: Member[] };

export interface WitnessPolicy {
  witnesses: Witness[];
  quorum: Member;
}

export function isQuorum({ quorum }: WitnessPolicy, present: readonly Witness[]): boolean {
  const counts = (member: Member): boolean =>
    'members' in member ? member.members.filter(counts).length >= member.needs : present.includes(member);
  return counts(quorum);
}

export const readWitnessPolicy = (path: string) => parseWitnessPolicy(readText(path), path);

export function parseWitnessPolicy(text: string, path: string): WitnessPolicy {
  const named = new Map<string, Member>();
  const grouped = new Set<string>();
  const witnesses: Witness[] = [];
  let quorum: Member | undefined;

  function define(name: string, member: Member): void {
    if (name === 'none' || named.has(name)) throw new Error(`the name ${name} is taken`);
    named.set(name, member);
    if (witnesses.length > witnessesMax || named.size - witnesses.length > groupsMax)
      throw new Error(`a file has at most ${witnessesMax} witnesses and ${groupsMax} groups`);
  }

  function find(name: string): Member {
    const member = named.get(name);
    if (!member) throw new Error(`no earlier line defines ${name}`);
    return member;
  }

  function enlist(name: string): Member {
    if (grouped.has(name)) throw new Error(`${name} is in a group already`);
    grouped.add(name);
    return find(name);
  }

  function read([keyword, name, value, ...rest]: string[]): void {
    // SECONDKEY_AUDIT_KEY says which log is trusted.
    if (keyword === 'log' && name && rest.length === 0) return;
    if (keyword === 'witness' && name && value && rest.length <= 1) {
      const witness = { name, ...parseKey(value), url: rest[0] };
      if (witnesses.some(({ publicKey }) => publicKey === witness.publicKey))
        throw new Error('an earlier witness has the same key');
      witnesses.push(witness);
      define(name, witness);
    } else if (keyword === 'group' && name && value && rest.length > 0) {
      const needs = value === 'all' ? rest.length : value === 'any' ? 1 : Number(/^\d+$/.exec(value));
      if (needs < 1 || needs > rest.length)
        throw new Error(`a group needs any, all or a number from 1 to ${rest.length}`);
      define(name, { needs, members: rest.map(enlist) });
    } else if (keyword === 'quorum' && name && !value) {
      if (quorum) throw new Error('there is a quorum already');
      if (name === 'none') throw new Error('a quorum of none would demand nothing');
      quorum = find(name);
    } else {
      throw new Error('write `witness NAME KEY [URL]`, `group NAME NUMBER NAME...` or `quorum NAME`');
    }
  }

  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    try {
      if (/^\s*(#|$)/.test(line)) continue;
      if (/\s#/.test(line)) throw new Error('a comment needs a line of its own');
      read(line.trim().split(/\s+/));
    } catch (error) {
      throw new ConfigError(`${path}, line ${index + 1}: ${(error as Error).message}.`);
    }
  }
  if (!quorum)
    throw new ConfigError(`${path} needs a line \`quorum NAME\`, which names a witness or a group.`);
  return { witnesses, quorum };
}

function parseKey(text: string): Pick<Witness, 'keyName' | 'publicKey'> {
  const [, keyName, id, encoded = ''] = /^([^+]+)\+([\da-f]{8})\+(.+)$/.exec(text) ?? [];
  if (!keyName) throw new Error("a witness's key looks like NAME+ID+KEY");
  const bytes = Buffer.from(encoded, 'base64');
  if (bytes[0] !== keyTypes.witness) throw new Error('the key is not for Ed25519 cosignatures, of type 4');
  const publicKey = bytes.subarray(1).toString('base64url');
  if (bytes.length !== 33 || keyId(keyName, publicKey, keyTypes.witness) !== id)
    throw new Error('the key does not fit its id, so it was not copied whole');
  return { keyName, publicKey };
}
