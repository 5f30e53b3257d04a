import { authenticator } from '../../packages/protocol/test/authenticator.ts';

export const tenant = 'default';
export const staff = {
  sam: ['support'],
  sue: ['support'],
  fay: ['finance', 'oncall'],
  bo: ['support', 'finance'],
  max: ['manager'],
  olga: ['oncall'],
  guest: [],
};
export const admins = ['admin', 'deputy', 'chief'];
export const agents = ['bot', 'other-bot'];

/** Ed25519 signs the same way each time, as a seed's second run needs. */
export const devices = Object.fromEntries(Object.keys(staff).map((id) => [id, authenticator('Ed25519')]));

/** The reviewers' file. It lacks sue and one of bo's roles, and has a role that guest holds only as cover. */
export const pinned = {
  sam: ['support'],
  fay: ['finance', 'oncall'],
  bo: ['support'],
  olga: ['oncall'],
  guest: ['finance'],
};

/** The file over time, as each service reads it. */
export function createReviewersFile() {
  const versions = [{ roles: pinned, from: 0 }];
  return {
    versions,
    write: (roles) => versions.push({ roles, from: Date.now() }),
    read: (lagMs = 0) =>
      Object.entries(versions.findLast(({ from }) => from <= Date.now() - lagMs).roles).map(
        ([id, roles]) => ({ id, tenant, roles, passkeys: [devices[id].passkey] }),
      ),
  };
}
