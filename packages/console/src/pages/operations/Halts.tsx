import type { Halt } from '@secondkey/protocol';
import { useMutation } from '@tanstack/react-query';
import { OctagonPause, Play } from 'lucide-react';
import { useIsSending } from '../../api/changes.ts';
import { change } from '../../api/client.ts';
import { useHalts, useRequest } from '../../api/queries.ts';
import { isAdmin, useMe } from '../../api/session.ts';
import { useTyped } from '../../lib/drafts.ts';
import { limits } from '../../lib/protocol.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button, DecidingButton } from '../../ui/Button.tsx';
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
  const resume = useRequest();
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
        <DecidingButton
          icon={Play}
          aria-label={`Resume ${scopeOf(halt)}`}
          busy={resume.isPending}
          onClick={() => resume.mutate(['DELETE', `/v1/halts/${halt.id}`])}
        >
          Resume
        </DecidingButton>
      )}
    </li>
  );
}

function HaltForm() {
  const typed = {
    reason: useTyped('halt reason'),
    tool: useTyped('halt tool'),
    agent: useTyped('halt agent'),
  };
  const isSending = useIsSending('halt');
  const halt = useMutation({
    mutationFn({ reason, ...scope }: Record<string, string | undefined>) {
      const [tool, agent] = [scope.tool, scope.agent].map((name) => name?.trim() || undefined);
      return change('POST', '/v1/halts', { reason, tool, agent }, { draft: 'halt' });
    },
  });
  return (
    <>
      <form className="halt-form" onSubmit={withFields(halt.mutate)}>
        <InputField
          label="Reason"
          name="reason"
          {...typed.reason}
          required
          maxLength={limits.commentLengthMax}
          autoComplete="off"
        />
        <Field label="Tool">{(control) => <ToolInput {...control} name="tool" {...typed.tool} />}</Field>
        <InputField
          label="Agent"
          name="agent"
          {...typed.agent}
          placeholder="All agents"
          autoCapitalize="off"
        />
        <Button type="submit" variant="danger" icon={OctagonPause} busy={isSending}>
          Halt
        </Button>
      </form>
      <small>In a tool or an agent, * stands for any text, as in files__*.</small>
      <Failure error={halt.error} />
    </>
  );
}
