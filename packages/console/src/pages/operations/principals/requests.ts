import type { Principal } from '@secondkey/protocol';
import { useMutation } from '@tanstack/react-query';
import { send } from '../../../api/client.ts';
import { refresh } from '../../../api/queries.ts';

export type WithToken = Principal & { token: string };

export const pathOf = ({ id }: Principal) => `/v1/principals/${encodeURIComponent(id)}`;

export const parseRoles = (text = '') => [...new Set(text.split(/[\s,]+/).filter(Boolean))];

/** Any change to principals, after which their list is read again. */
export function useChange<Answer>() {
  return useMutation({
    mutationFn: (request: Parameters<typeof send>) => send<Answer>(...request),
    onSuccess: () => refresh('principals'),
  });
}
