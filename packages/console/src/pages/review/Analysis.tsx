import type { Action, CallPart, MatchedRule } from '@secondkey/protocol';
import { countOf } from '../../lib/format.ts';
import { describePart, lacksWhere, sharesText } from '../../lib/wording.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Card } from '../../ui/layout.tsx';
import { Text } from '../../ui/Text.tsx';

/** The parts of a call: first those that its verdict is about, and the rest on request. */
export function Analysis({ action: { analysis, rules, verdict } }: { action: Action }) {
  if (!analysis || analysis.parts.length === 0) return null;
  const parts = analysis.parts.map((part) => ({
    part,
    reasons: rules.filter((rule) => rule.verdict === verdict && part.rules.includes(rule.id)),
  }));
  // Statements share one transaction and one count, so none is folded away.
  const { flagged = [], others = [] } = Object.groupBy(parts, ({ part, reasons }) =>
    reasons.length > 0 || part.sql ? 'flagged' : 'others',
  );
  const list = (some: typeof parts) => (
    <ul className="parts">
      {some.map((each, index) => (
        <Part key={index} {...each} isRepeat={sharesText(each.part, some[index - 1]?.part)} />
      ))}
    </ul>
  );

  return (
    <Card title="What it does" aside={<Badge tone="good">Worked out by the gate</Badge>}>
      <div className="body">
        {list(flagged.length > 0 ? flagged : others)}
        {flagged.length > 0 && others.length > 0 && (
          <details className="other-parts">
            <summary>{countOf(others.length, 'other part')}</summary>
            {list(others)}
          </details>
        )}
      </div>
      {analysis.omitted > 0 && (
        <footer>It has {countOf(analysis.omitted, 'more part')}. Read the arguments for those.</footer>
      )}
    </Card>
  );
}

function Part({ part, reasons, isRepeat }: { part: CallPart; reasons: MatchedRule[]; isRepeat: boolean }) {
  const [first] = reasons;
  return (
    <li data-tone={first ? (first.verdict === 'block' ? 'bad' : 'warn') : 'neutral'}>
      {!isRepeat && (
        <code>
          <Text keepLines>{part.text}</Text>
        </code>
      )}
      {reasons.map(({ id, reason }) => (
        <strong key={id}>
          <Text>{reason}</Text>
        </strong>
      ))}
      {describePart(part).map((line) => (
        <small key={line} className={line === lacksWhere ? 'alarming' : undefined}>
          <Text>{line}</Text>
        </small>
      ))}
    </li>
  );
}
