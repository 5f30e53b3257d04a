import type { Action, Principal } from '@secondkey/protocol';
import { useRequest } from '../../../api/queries.ts';

export type WithToken = (Principal | Action) & { token: string };

export const pathOf = ({ id }: Principal) => `/v1/principals/${encodeURIComponent(id)}`;

export const parseRoles = (text = '') => [
  ...new Set(
    text
      .split(',')
      .map((role) => role.trim())
      .filter(Boolean),
  ),
];

/** For an input of roles, so that the browser says what is wrong before anything is sent. */
export const rolesInput = {
  name: 'roles',
  autoCapitalize: 'off',
  pattern: String.raw`\s*[^\s,]*\s*(,\s*[^\s,]*\s*)*`,
  title: 'A role has no spaces. Write customer-support for one role, or put a comma between two.',
};

export const useChange = <Answer = Principal | Action>() => useRequest<Answer>('principals');
