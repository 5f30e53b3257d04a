import { ApiError, send } from '../../api/client.ts';

/** Only a page of this console, whatever a link says. */
export function safePath(next: string | null): string {
  return next && /^(?!\/sign-in)(\/|(\/[\w-]+)+)(\?[!-~]*)?$/.test(next) ? next : '/';
}

/** A link that did not work. It may only be waiting for a second admin, so a reload tries it again. */
export const failedLink = () => history.state as { link?: string; refusal?: string } | null;

/** Spends the code of a one-time link, if the address holds one, and takes it out of the address. */
export async function followLink(): Promise<void> {
  const link = new URLSearchParams(location.hash.slice(1) || failedLink()?.link);
  const code = link.get('code');
  if (location.pathname !== '/sign-in' || !code) return;
  const next = safePath(link.get('next'));
  try {
    await send('POST', '/auth/link', { code });
    history.replaceState(null, '', next);
  } catch (error) {
    const refusal = error instanceof ApiError && error.status === 401 ? error.message : undefined;
    const search = new URLSearchParams({ error: 'sign_in_failed', next });
    history.replaceState({ link: link.toString(), refusal }, '', `/sign-in?${search}`);
  }
}
