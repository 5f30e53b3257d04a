import type { Halt } from '@secondkey/protocol';
import { useMutation } from '@tanstack/react-query';
import { OctagonPause, Play } from 'lucide-react';
import { useRef } from 'react';
import { send } from '../../api/client.ts';
import { refresh, useHalts, useRequest } from '../../api/queries.ts';
import { isAdmin, useMe } from '../../api/session.ts';
import { limits } from '../../lib/protocol.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { Field, InputField, ToolInput, withFields } from '../../ui/Field.tsx';
import { Panel } from '../../ui/layout.tsx';
import { Failure } from '../../ui/Notice.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Text } from '../../ui/Text.tsx';
import { Ago } from '../../ui/time.tsx';

export const scopeOf = ({ tool, agent }: Halt) => `${tool ?? 'all calls'}${agent ? ` by ${agent}` : ''}`;

const noHalts = (
  <p className="muted">
    An admin’s halt holds calls back until it is lifted. Reviews go on, and so do deadlines.
  </p>
);

export function Halts() {
  const mayHalt = isAdmin(useMe());
  const halts = useHalts();
  const state = halts.data?.length ? <Badge tone="warn">Halted</Badge> : <Badge tone="good">Running</Badge>;
  return (
    <Panel title="Execution" aside={halts.data && state} className="stack">
      <Loaded query={halts} empty={noHalts}>
        {(items) => (
          <ul className="items">
            {items.map((halt) => (
              <HaltItem key={halt.id} halt={halt} mayResume={mayHalt} />
            ))}
          </ul>
        )}
      </Loaded>
      {mayHalt && <HaltForm />}
    </Panel>
  );
}

function HaltItem({ halt, mayResume }: { halt: Halt; mayResume: boolean }) {
  const resume = useRequest('halts');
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
          onClick={() => resume.mutate(['DELETE', `/v1/halts/${halt.id}`])}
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
        <InputField
          label="Reason"
          name="reason"
          required
          maxLength={limits.commentLengthMax}
          autoComplete="off"
        />
        <Field label="Tool">{(control) => <ToolInput {...control} name="tool" />}</Field>
        <InputField label="Agent" name="agent" placeholder="All agents" autoCapitalize="off" />
        <Button type="submit" variant="danger" icon={OctagonPause} busy={halt.isPending}>
          Halt
        </Button>
      </form>
      <small>In a tool or an agent, * stands for any text, as in files__*.</small>
      <Failure error={halt.error} />
    </>
  );
}
