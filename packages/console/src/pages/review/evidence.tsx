import type { Action, JsonObject, MatchedRule } from '@secondkey/protocol';
import { Bot, Database, ShieldCheck, User } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import type { Outlook } from '../../api/queries.ts';
import { isOwnRequest } from '../../lib/action.ts';
import { previewsIn } from '../../lib/preview.ts';
import { movesBetween, whenRechecked, whyApprovalStood } from '../../lib/readings.ts';
import { Answer } from '../../ui/Answer.tsx';
import { Badge, VerdictBadge } from '../../ui/Badge.tsx';
import { Card, Panel } from '../../ui/layout.tsx';
import { Quote, Text } from '../../ui/Text.tsx';
import { Ago } from '../../ui/time.tsx';
import { Value } from '../../ui/Value.tsx';
import { Moves } from './AskedAgain.tsx';
import { Diff } from './Diff.tsx';

interface ArgumentsProps {
  args: JsonObject;
  action: Action;
  isIntact: boolean;
}

export function Arguments({ args, action, isIntact }: ArgumentsProps) {
  const [icon, source] = isOwnRequest(action)
    ? [User, `Asked for by ${action.agent}`]
    : [Bot, 'From the agent'];
  return (
    <Card title="Arguments" aside={<Badge icon={icon}>{action.edit ? `${source}, edited` : source}</Badge>}>
      <div className="body arguments">
        {Object.keys(args).length > 0 ? <Value value={args} /> : <p className="muted">This call has none.</p>}
      </div>
      {isIntact && (
        <footer>
          <ShieldCheck data-tone="good" /> Exactly what the tool gets. Your browser checked the hash.
        </footer>
      )}
    </Card>
  );
}

export function EditMade({ action: { edit, supersedes }, args }: { action: Action; args: JsonObject }) {
  return (
    edit && (
      <Panel
        title={`Edited by ${edit.editors.join(', ')}`}
        aside={supersedes && <Link href={`/actions/${supersedes}`}>Earlier version</Link>}
      >
        <Diff before={edit.original} after={args} />
        <Quote text={edit.comment} />
      </Panel>
    )
  );
}

/** First the reading that an approval is given on, and then how a later one differs. */
export function Facts({ action, fresh }: { action: Action; fresh: Outlook['fresh'] }) {
  const { facts, recheck, evaluatedAt = action.createdAt } = action;
  // A preview has a card of its own.
  const previews = previewsIn(facts).map(({ name }) => name);
  const others = Object.entries(facts).filter(([name]) => !previews.includes(name));
  const moves = movesBetween(facts, (recheck ?? fresh)?.facts ?? facts);
  if (others.length + moves.length === 0) return null;
  const note = recheck && whyApprovalStood(action);
  return (
    <Panel
      title="Facts"
      aside={
        <Badge tone="good" icon={Database}>
          <span>
            Fetched by the gate <Ago time={evaluatedAt} />
          </span>
        </Badge>
      }
    >
      {others.length > 0 && <Value value={Object.fromEntries(others)} />}
      {moves.length > 0 && (
        <>
          <h3>{recheck ? `Read again ${whenRechecked(action)}` : 'Changed since it was proposed'}</h3>
          <Moves moves={moves} />
          {note && <p className="muted note">{note}</p>}
        </>
      )}
    </Panel>
  );
}

export function Rules({ action }: { action: Action }) {
  const { rules, reason, verdict, recheck } = action;
  return (
    verdict && (
      <Panel title="Policy">
        <RuleList rules={rules} verdict={verdict} reason={reason ?? ''} />
        {recheck && recheck.verdict !== verdict && (
          <>
            <h3>Judged again {whenRechecked(action)}</h3>
            <RuleList {...recheck} />
          </>
        )}
      </Panel>
    )
  );
}

/** The rules that matched or, if none did, the verdict with its reason. */
export function RuleList({ rules, verdict, reason }: { rules: MatchedRule[] } & Omit<MatchedRule, 'id'>) {
  const shown = rules.some((rule) => rule.verdict === verdict)
    ? rules
    : [{ id: '', verdict, reason }, ...rules];
  return (
    <ul className="items">
      {shown.map((rule) => (
        <li key={rule.id}>
          <div>
            <Text>{rule.reason}</Text>
            {rule.id && (
              <small>
                Rule{' '}
                <code>
                  <Text>{rule.id}</Text>
                </code>
              </small>
            )}
          </div>
          <VerdictBadge verdict={rule.verdict} />
        </li>
      ))}
    </ul>
  );
}

export function Result({ action: { result, receipt } }: { action: Action }) {
  if (result === null || result === undefined) return null;
  return (
    <Panel title="The tool’s answer" aside={receipt?.truncated && <Badge tone="warn">Cut short</Badge>}>
      <Answer result={result} />
    </Panel>
  );
}

export function Identifiers({ action, payloadText }: { action: Action; payloadText: string }) {
  const [isOpen, setOpen] = useState(false);
  const { id, payloadHash, policyVersion } = action;
  return (
    <details className="card identifiers" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>Ids and hashes</summary>
      {isOpen && (
        <div className="body">
          <Value value={{ Action: id, 'Policy version': policyVersion, 'Payload hash': payloadHash }} />
          <h3>The text that was hashed</h3>
          <code>
            <Text>{payloadText}</Text>
          </code>
        </div>
      )}
    </details>
  );
}
