import type { PolicyChange } from '@secondkey/protocol';
import { usePages } from '../../api/queries.ts';
import { describeObserving } from '../../lib/wording.ts';
import { Panel } from '../../ui/layout.tsx';
import { Loaded, ShowMore } from '../../ui/states.tsx';
import { Text } from '../../ui/Text.tsx';
import { Ago } from '../../ui/time.tsx';

/** Each time that a version of the policy came into force, the latest first. */
export function PolicyHistory() {
  const query = usePages<PolicyChange>(['policy'], '/v1/policy/history', {});
  return (
    <>
      <Loaded query={query} empty={<p className="muted">The log has no policy yet.</p>}>
        {(changes) =>
          changes.map((change, index) => (
            <Change key={change.entry} change={change} isInForce={index === 0} />
          ))
        }
      </Loaded>
      <ShowMore query={query} />
    </>
  );
}

function Change({ change, isInForce }: { change: PolicyChange; isInForce: boolean }) {
  const { version, since, previous, observing, switchedOff, diff } = change;
  return (
    <Panel
      title={`Version ${version.slice(0, 12)}${isInForce ? ', in force' : ''}`}
      aside={<Ago time={since} />}
    >
      {observing && (
        <p>
          {switchedOff && <strong>Enforcement was switched off. </strong>}
          <Text>{describeObserving(observing)}</Text>
        </p>
      )}
      {diff === null ? (
        <p className="muted">The log lacks the text to compare.</p>
      ) : (
        <details open={previous !== null}>
          <summary>{previous ? `Changes from ${previous.slice(0, 12)}` : 'The first version'}</summary>
          <Patch diff={diff} />
        </details>
      )}
    </Panel>
  );
}

function Patch({ diff }: { diff: string }) {
  const lines = diff
    .replace(/^--- (policy|lock)\n\+\+\+ \1$/gm, ' $1:')
    .trimEnd()
    .split('\n');
  return (
    <section className="file-edit">
      {lines.map((line, index) => {
        const Line = line.startsWith('+') ? 'ins' : line.startsWith('-') ? 'del' : 'div';
        return (
          <Line key={index}>
            <Text keepLines>{line.replace(/^[-+ ]/, '')}</Text>
          </Line>
        );
      })}
    </section>
  );
}
