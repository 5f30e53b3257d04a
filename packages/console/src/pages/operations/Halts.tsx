import type { Halt } from '@secondkey/protocol';
import { useMutation } from '@tanstack/react-query';
import { OctagonPause, Play } from 'lucide-react';
import { useRef } from 'react';
import { send } from '../../api/client.ts';
import { refresh, useHalts } from '../../api/queries.ts';
import { isAdmin, useMe } from '../../api/session.ts';
import { limits } from '../../lib/protocol.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { Card } from '../../ui/Card.tsx';
import { Field, withFields } from '../../ui/Field.tsx';
import { Failure } from '../../ui/Notice.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Text } from '../../ui/Text.tsx';
import { ToolInput } from '../../ui/ToolInput.tsx';
import { Ago } from '../../ui/time.tsx';

export const scopeOf = ({ tool, agent }: Halt) => `${tool ?? 'all calls'}${agent ? ` by ${agent}` : ''}`;

export function Halts() {
  const mayHalt = isAdmin(useMe());
  const halts = useHalts();
  const state = halts.data?.length ? <Badge tone="warn">Halted</Badge> : <Badge tone="good">Running</Badge>;
  return (
    <Card title="Execution" aside={halts.data && state}>
      <div className="body stack">
        <Loaded query={halts}>
          {(items) =>
            items.length === 0 ? (
              <p className="muted">
                An admin’s halt holds calls back until it is lifted. Reviews go on, and so do deadlines.
              </p>
            ) : (
              <ul className="items">
                {items.map((halt) => (
                  <HaltItem key={halt.id} halt={halt} mayResume={mayHalt} />
                ))}
              </ul>
            )
          }
        </Loaded>
        {mayHalt && <HaltForm />}
      </div>
    </Card>
  );
}

function HaltItem({ halt, mayResume }: { halt: Halt; mayResume: boolean }) {
  const resume = useMutation({
    mutationFn: () => send('DELETE', `/v1/halts/${halt.id}`),
    onSettled: () => refresh('halts'),
  });
  return (
    <li>
      <OctagonPause data-tone="warn" />
      <div>
        <Text>{halt.reason}</Text>
        <small>
          {halt.by} halted {scopeOf(halt)} <Ago time={halt.at} />
        </small>
        <Failure error={resume.error} />
      </div>
      {mayResume && (
        <Button
          icon={Play}
          aria-label={`Resume ${scopeOf(halt)}`}
          busy={resume.isPending}
          onClick={() => resume.mutate()}
        >
          Resume
        </Button>
      )}
    </li>
  );
}

function HaltForm() {
  const form = useRef<HTMLFormElement>(null);
  const halt = useMutation({
    async mutationFn({ reason, ...scope }: Record<string, string | undefined>) {
      const [tool, agent] = [scope.tool, scope.agent].map((name) => name?.trim() || undefined);
      await send('POST', '/v1/halts', { reason, tool, agent });
    },
    async onSuccess() {
      form.current?.reset();
      await refresh('halts');
    },
  });
  return (
    <>
      <form ref={form} className="halt-form" onSubmit={withFields(halt.mutate)}>
        <Field label="Reason">
          {(control) => (
            <input
              {...control}
              name="reason"
              required
              maxLength={limits.commentLengthMax}
              autoComplete="off"
            />
          )}
        </Field>
        <Field label="Tool">{(control) => <ToolInput {...control} name="tool" />}</Field>
        <Field label="Agent">
          {(control) => <input {...control} name="agent" placeholder="All agents" autoCapitalize="off" />}
        </Field>
        <Button type="submit" variant="danger" icon={OctagonPause} busy={halt.isPending}>
          Halt
        </Button>
      </form>
      <small>In a tool or an agent, * stands for any text, as in files__*.</small>
      <Failure error={halt.error} />
    </>
  );
}
