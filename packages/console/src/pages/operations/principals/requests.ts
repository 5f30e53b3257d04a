import type { Action, Principal } from '@secondkey/protocol';
import { ApiError } from '../../../api/client.ts';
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

export const fieldsOf = (form: HTMLFormElement) =>
  Object.fromEntries(new FormData(form)) as Record<string, string | undefined>;

/** For an input of roles, so that the browser says what is wrong before anything is sent. */
export const rolesInput = {
  name: 'roles',
  autoCapitalize: 'off',
  pattern: String.raw`\s*[^\s,]*\s*(,\s*[^\s,]*\s*)*`,
  title: 'A role has no spaces. Write customer-support for one role, or put a comma between two.',
};

export const useChange = <Answer = Principal | Action>() => useRequest<Answer>();

/** The gate keeps no secret to show again, so a lost answer loses it for good. */
export function withLostSecret(
  request: { isPending: boolean; error: Error | null },
  what: string,
  remedy: string,
) {
  const isLost = request.error instanceof ApiError && request.error.fate === 'done';
  const message = `The gate took the request, but its answer was lost, and with it the ${what}, which cannot be shown again. ${remedy}`;
  return { isPending: request.isPending, error: isLost ? new Error(message) : request.error };
}
