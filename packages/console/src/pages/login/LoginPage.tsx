import type { Enrolment } from '@secondkey/protocol';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Check, Hourglass } from 'lucide-react';
import { Link, useSearchParams } from 'wouter';
import { cache, get, send } from '../../api/client.ts';
import { useMe } from '../../api/session.ts';
import { Button, DecidingButton } from '../../ui/Button.tsx';
import { InputField, withFields } from '../../ui/Field.tsx';
import { Page, Panel } from '../../ui/layout.tsx';
import { Failure, Notice } from '../../ui/Notice.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Value } from '../../ui/Value.tsx';

export function LoginPage() {
  const [search, setSearch] = useSearchParams();
  const code = search.get('code') ?? '';
  const path = `/v1/enrolments/${encodeURIComponent(code.replaceAll('.', '-'))}`;
  const enrolment = useQuery({
    queryKey: ['enrolment', path],
    queryFn: () => get<Enrolment>(path),
    enabled: code !== '',
    // Each look at an open code counts towards the limit on guesses.
    refetchOnWindowFocus: false,
    staleTime: ({ state }) => (state.data?.status === 'held' ? 0 : Infinity),
  });

  return (
    <Page title="Enrol a machine" lead="Give a machine an agent that you own.">
      {code && (
        <Loaded query={enrolment}>{(shown) => <Request key={path} path={path} shown={shown} />}</Loaded>
      )}
      {(!code || enrolment.isError) && (
        <form className="card stack padded" onSubmit={withFields(({ code = '' }) => setSearch({ code }))}>
          <InputField
            label="Code"
            hint="The eight letters that secondkey login shows."
            name="code"
            autoComplete="off"
            autoCapitalize="characters"
            maxLength={32}
            required
          />
          <Button type="submit" variant="primary">
            Continue
          </Button>
        </form>
      )}
    </Page>
  );
}

function Request({ path, shown }: { path: string; shown: Enrolment }) {
  const me = useMe();
  const answer = useMutation({
    mutationFn: (confirm: boolean) => send<Enrolment>('POST', path, { confirm }),
    onSuccess: (answered) => cache.setQueryData(['enrolment', path], answered),
  });
  const { code, machine, address } = shown;
  const facts = {
    Code: code,
    'Calls itself': `${machine.user} on ${machine.host}`,
    'Connected from': `the address ${address}`,
    Owner: me.id,
  };

  return (
    <Panel title="This machine asks" className="stack">
      <Value value={facts} />
      <Outcome shown={shown} />
      <Failure error={answer.error} />
      {shown.status === 'pending' && (
        <div className="buttons">
          <DecidingButton variant="primary" busy={answer.isPending} onClick={() => answer.mutate(true)}>
            Confirm
          </DecidingButton>
          <Button busy={answer.isPending} onClick={() => answer.mutate(false)}>
            Deny
          </Button>
        </div>
      )}
    </Panel>
  );
}

function Outcome({ shown }: { shown: Enrolment }) {
  switch (shown.status) {
    case 'pending':
      return (
        <Notice tone="warn" role="status">
          Confirm only if you have just run <code>secondkey login</code> and your own terminal shows this
          code. If somebody sent you the link, deny it: their calls would count as your agent's.
        </Notice>
      );
    case 'enrolled':
      return (
        <Notice tone="good" icon={Check} role="status">
          The machine now has your agent <code>{shown.agent}</code>. Go back to its terminal.
        </Notice>
      );
    case 'held':
      return (
        <Notice tone="warn" icon={Hourglass} role="status">
          This waits for an admin to approve <Link href={`/actions/${shown.action}`}>the new agent</Link>.
        </Notice>
      );
    case 'refused':
      return (
        <Notice tone="bad" role="status">
          <Link href={`/actions/${shown.action}`}>The request to the admins</Link> has ended without an agent.
        </Notice>
      );
    case 'denied':
      return (
        <Notice tone="neutral" role="status">
          You denied this. The machine has no agent.
        </Notice>
      );
    case 'expired':
      return (
        <Notice tone="bad" role="status">
          This code is too old. Run <code>secondkey login</code> again.
        </Notice>
      );
  }
}
