// A server's access token. It comes from the policy's token URL alone: what the server says of its issuer is never read.
import type { FetchLike } from '@modelcontextprotocol/client';
import type { Tokens } from '@secondkey/outbound';
import type { Address } from '@secondkey/policy-file';

/** In the `_meta` of a request that rests on a grant. */
export const approvalKey = 'secondkey/approvalId';

/**
 * A request that rests on a grant leaves at once and only once, with the token of the listing before it. Any other
 * changes nothing, so it can wait for a token, and is sent again with a new one if that is refused.
 */
export async function withToken(fetch: FetchLike, address: Address, tokens: Tokens): Promise<FetchLike> {
  if (!address.oauth2) return fetch;
  let latest = await tokens(address);

  return async (url, init) => {
    async function send(token: typeof latest): Promise<Response> {
      const headers = new Headers(init?.headers);
      headers.set('authorization', token.headers.authorization ?? '');
      const response = await fetch(url, { ...init, headers });
      if (response.status === 401) token.discard?.();
      return response;
    }
    if (typeof init?.body === 'string' && init.body.includes(`"${approvalKey}"`)) return send(latest);
    const response = await send((latest = await tokens(address)));
    if (response.status !== 401) return response;
    await response.body?.cancel();
    return send((latest = await tokens(address)));
  };
}
