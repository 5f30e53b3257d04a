import type { Principal } from '@secondkey/protocol';
import { useMutation } from '@tanstack/react-query';
import { Link, Redirect, useLocation, useSearchParams } from 'wouter';
import { send } from '../../api/client.ts';
import { refresh } from '../../api/freshness.ts';
import { useSignInMethods } from '../../api/session.ts';
import { useUnsent } from '../../api/unsent.ts';
import logo from '../../ui/logo.svg';
import { Button } from '../../ui/Button.tsx';
import { InputField, withFields } from '../../ui/Field.tsx';
import { Failure, Notice } from '../../ui/Notice.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Text } from '../../ui/Text.tsx';
import { failedLink, safePath } from './link.ts';

const errors = new Map([
  ['disabled', 'Your account is disabled. Ask an admin to enable it.'],
  ['name_taken', 'Your name already belongs to another account here. Ask an admin to link the two.'],
  ['forbidden', 'You have no role here yet. Ask an admin for one.'],
  [
    'no_roles_claim',
    'Your identity provider did not say which groups you are in. Ask an admin to check its claims.',
  ],
]);

/** Stands in for any page while nobody is signed in, and goes on to that page afterwards. */
export function SignInPage({ me }: { me: Principal | null }) {
  const [path] = useLocation();
  const [search] = useSearchParams();
  const methods = useSignInMethods();
  const unsent = useUnsent();
  const error = search.get('error');
  const subject = search.get('subject');
  const next = safePath(path === '/sign-in' ? search.get('next') : path + location.search);
  if (me && !error) return <Redirect href={next} replace />;

  return (
    <main className="sign-in">
      <title>Sign in · Secondkey</title>
      <header>
        <img src={logo} alt="" />
        <h1>Sign in to Secondkey</h1>
        <p className="muted">Review what your agents want to do.</p>
      </header>
      <div className="card stack padded">
        {unsent && (
          <Notice tone="warn" role="alert">
            {unsent} was not sent, because your session had ended. Sign in and send it again.
          </Notice>
        )}
        {error && (
          <Notice tone="bad" role="alert">
            {failedLink()?.refusal ?? errors.get(error) ?? 'Signing in did not work. Try again.'}
            {subject && (
              <>
                {' '}
                They need your subject:{' '}
                <code>
                  <Text>{subject}</Text>
                </code>
              </>
            )}
          </Notice>
        )}
        {me && (
          <Link className="button primary" href={next}>
            Continue as {me.id}
          </Link>
        )}
        <Loaded query={methods}>
          {({ oidc, tokens, origin }) =>
            origin === location.origin ? (
              <>
                {oidc && (
                  <a className="button primary" href={`/auth/oidc?${new URLSearchParams({ next })}`}>
                    Sign in with single sign-on
                  </a>
                )}
                {oidc && (
                  <a
                    className="button quiet"
                    href={`/auth/oidc?${new URLSearchParams({ next, prompt: 'login' })}`}
                  >
                    Use another account
                  </a>
                )}
                {oidc && tokens && <p className="or">or</p>}
                {tokens && <TokenForm next={next} isOnlyWay={!oidc} />}
              </>
            ) : (
              <Notice tone="warn">
                This console signs people in at <a href={origin + next}>{origin}</a>. The setting
                SECONDKEY_PUBLIC_URL changes that address.
              </Notice>
            )
          }
        </Loaded>
      </div>
    </main>
  );
}

function TokenForm({ next, isOnlyWay }: { next: string; isOnlyWay: boolean }) {
  const [, navigate] = useLocation();
  const signIn = useMutation({
    mutationFn: (token?: string) => send('POST', '/auth/token', { token }),
    async onSuccess() {
      navigate(next, { replace: true });
      await refresh();
    },
  });
  return (
    <form className="stack" onSubmit={withFields(({ token }) => signIn.mutate(token))}>
      <InputField
        label="Token"
        hint="An admin can give you one, or a sign-in link."
        name="token"
        type="password"
        autoComplete="current-password"
        placeholder="sk2_…"
        required
      />
      <Failure error={signIn.error} />
      <Button type="submit" variant={isOnlyWay ? 'primary' : 'plain'} busy={signIn.isPending}>
        Sign in
      </Button>
    </form>
  );
}
