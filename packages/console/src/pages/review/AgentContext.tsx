import type { Context } from '@secondkey/protocol';
import { Bot } from 'lucide-react';
import { Badge } from '../../ui/Badge.tsx';
import { Panel } from '../../ui/layout.tsx';
import { Value } from '../../ui/Value.tsx';

const labels: Record<keyof Context, string> = {
  userRequest: 'User’s request',
  agentOutput: 'Agent’s output',
  evidence: 'Evidence',
  onBehalfOf: 'On behalf of',
  confidence: 'Confidence',
  model: 'Model',
  credentialScope: 'Credential scope',
  workflowVersion: 'Workflow version',
  runId: 'Run',
  subagent: 'Sub-agent',
  workspace: 'Workspace',
  cwd: 'Folder',
  home: 'Home folder',
  links: 'Symbolic links',
  found: 'Found by its searches',
  blind: 'Cannot see its files',
  wrote: 'Scripts that it wrote',
  targets: 'Current targets',
  confined: 'In the sandbox',
};

export function AgentContext({ context }: { context: Context }) {
  const given = (Object.keys(labels) as (keyof Context)[]).filter((key) => context[key] !== undefined);
  if (given.length === 0) return null;
  return (
    <Panel
      title="What the agent says"
      aside={
        <Badge tone="warn" icon={Bot}>
          Not verified
        </Badge>
      }
    >
      <dl className="fields hearsay">
        {given.map((key) => (
          <div key={key}>
            <dt>{labels[key]}</dt>
            <dd>
              <Value value={context[key]} depth={1} />
            </dd>
          </div>
        ))}
      </dl>
    </Panel>
  );
}
