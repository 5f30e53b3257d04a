import type { Action } from '@secondkey/protocol';
import { Archive } from 'lucide-react';
import { useSearchParams } from 'wouter';
import { useActions } from '../../api/queries.ts';
import { Page, Panel } from '../../ui/layout.tsx';
import { Empty, Loaded, ShowMore } from '../../ui/states.tsx';
import { Text } from '../../ui/Text.tsx';
import { RunCall } from './RunCall.tsx';

const noCalls = (
  <Empty icon={Archive} title="This run has no calls">
    Open a run from one of its actions. An action that has been erased is in none.
  </Empty>
);

export function RunPage() {
  const [search] = useSearchParams();
  const [agent, runId] = [search.get('agent'), search.get('runId')];
  return (
    <Page
      title="Run"
      lead={agent && runId && <Text>{`Every call of ${agent} in ${runId}, newest first.`}</Text>}
    >
      {agent && runId ? <Run key={search.toString()} agent={agent} runId={runId} /> : noCalls}
    </Page>
  );
}

function Run({ agent, runId }: { agent: string; runId: string }) {
  const query = useActions({ agent, runId, order: 'marks' });
  return (
    <Loaded query={query} empty={noCalls}>
      {(actions) => {
        const marked = actions.filter(({ marks }) => marks);
        return (
          <>
            <Calls title="Calls that left marks" actions={marked} />
            <Calls
              title={marked.length > 0 ? 'Other calls' : 'Calls'}
              actions={actions.filter(({ marks }) => !marks)}
            />
            <ShowMore query={query} />
          </>
        );
      }}
    </Loaded>
  );
}

function Calls({ title, actions }: { title: string; actions: Action[] }) {
  return (
    actions.length > 0 && (
      <Panel title={title} className="run-calls">
        {actions.map((action) => (
          <RunCall key={action.id} action={action} />
        ))}
      </Panel>
    )
  );
}
