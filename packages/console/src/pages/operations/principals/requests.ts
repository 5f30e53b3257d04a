import type { Action, Principal } from '@secondkey/protocol';
import { useMutation } from '@tanstack/react-query';
import { send } from '../../../api/client.ts';
import { refresh } from '../../../api/queries.ts';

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

/** Any change to principals, after which their list is read again. */
export function useChange<Answer = Principal | Action>() {
  return useMutation({
    mutationFn: (request: Parameters<typeof send>) => send<Answer>(...request),
    onSettled: () => refresh('principals'),
  });
}
