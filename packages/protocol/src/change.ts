import { z } from 'zod';
import { sha256 } from './hash.ts';
import { Hash, Name, Time } from './names.ts';
import { Passkey } from './passkey.ts';
import { Login, Principal } from './principal.ts';

/** The built-in tool. No policy file defines it, and no agent can propose it. */
export const changeTool = 'secondkey.change_principal';
export const changeToolHash = sha256(`${changeTool}.v1`);

/** The power that a principal gains. */
const Gains = z
  .strictObject({
    add: Principal.shape.kind,
    enable: z.literal(true),
    owner: Name,
    /** The owner could then fill other seats on the agent's calls. */
    disown: z.literal(true),
    roles: z.array(Name),
    cover: z.record(Name, Time),
    keys: Principal.shape.keys,
    login: Login,
    passkey: Passkey,
    passkeyPermit: z.literal(true),
  })
  .partial();
export type Gains = z.infer<typeof Gains>;

/** The built-in tool's arguments. A token or a sign-in link goes by its hash. */
export const Change = Gains.extend({
  tenant: Name,
  id: Name,
  tokenHash: Hash.optional(),
  linkHash: Hash.optional(),
  /** Admins who may not approve it. */
  notBy: z.array(Name).optional(),
});
export type Change = z.infer<typeof Change>;

/** A change that has been asked for and not yet made. */
export interface WaitingChange {
  /** The action in which it waits, with that action's tenant. */
  action: string;
  tenant: string;
  askedBy: string;
  about: Pick<Change, 'tenant' | 'id'>;
  summary: string;
  passkey: Passkey | undefined;
  /** Whether it asks for a passkey permit, and whether the person has one now. */
  isPermit: boolean;
  hasPermit: boolean;
  /** It then waits for something else, such as the end of a halt. */
  isApproved: boolean;
  approvers: string[];
  expiresAt: string | null;
}

/** The line that the second admin reads. */
export function describeChange(change: Change): string {
  const { tenant, id, add, enable, roles = [], cover = {}, keys = [], login, passkey } = change;
  const gains = [
    add && `add as ${add === 'agent' ? 'an agent' : 'a person'}`,
    enable && 'enable',
    change.owner && `make ${change.owner} its owner`,
    change.disown && 'take away its owner',
    roles.length > 0 && `give the ${roles.length > 1 ? 'roles' : 'role'} ${roles.join(', ')}`,
    ...Object.entries(cover).map(([role, until]) => `give the role ${role} until ${until}`),
    change.tokenHash && 'issue a token, which the asker holds',
    change.linkHash && 'issue a sign-in link, which the asker holds',
    keys.length > 0 && `add ${keys.length > 1 ? 'signing keys' : 'a signing key'}`,
    login && 'link to a subject at the identity provider',
    passkey && 'add a first passkey',
    change.notBy && `not to be approved by ${change.notBy.join(' or ')}, who could sign in as them`,
    change.passkeyPermit && 'permit a new passkey',
  ];
  return `${id} in ${tenant}: ${gains.filter(Boolean).join('; ')}`;
}
