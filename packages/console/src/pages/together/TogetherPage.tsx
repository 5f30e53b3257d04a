import { CheckCheck, Layers } from 'lucide-react';
import { useEffect, useState } from 'react';
import { Link, useSearchParams } from 'wouter';
import { useSharedDraft } from '../../lib/drafts.ts';
import { countOf } from '../../lib/format.ts';
import { inboxHref } from '../../lib/place.ts';
import { Button } from '../../ui/Button.tsx';
import { Page } from '../../ui/layout.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { digestOf } from './alike.ts';
import { Batch } from './Batch.tsx';
import { type Calls, rowsMax, useCalls } from './calls.ts';

const tablesKeptMax = 20;

export function TogetherPage() {
  const [search] = useSearchParams();
  const [group, q] = [search.get('group') ?? '', search.get('q') ?? ''];
  return (
    <Page title="Review together" lead={<Link href={inboxHref()}>Back to inbox</Link>}>
      <Group key={`${group} ${q}`} group={group} q={q} />
    </Page>
  );
}

function Group({ group, q }: { group: string; q: string }) {
  const key = digestOf([group, q]);
  const [tables, updateTables] = useSharedDraft<{ key: string; ids: string[] }[]>('together rows', []);
  const ids = tables.find((table) => table.key === key)?.ids ?? [];
  const setIds = (next: string[]) =>
    updateTables((now) =>
      [{ key, ids: next }, ...now.filter((table) => table.key !== key)].slice(0, tablesKeptMax),
    );
  const query = useCalls(group, q, ids);
  return (
    <Loaded query={query}>{(calls) => <Rows group={group} calls={calls} ids={ids} setIds={setIds} />}</Loaded>
  );
}

interface Props {
  group: string;
  calls: Calls;
  ids: string[];
  setIds: (ids: string[]) => void;
}

/** The rows stay the same, through Back and a reload and in every tab, until the person asks for new ones or returns with none left. */
function Rows({ group, calls, ids, setIds }: Props) {
  const waiting = calls.waiting.map(({ id }) => id);
  const kept = ids.filter((id) => waiting.includes(id));
  const later = waiting.filter((id) => !ids.includes(id));
  const takeLater = () => setIds([...kept, ...later].slice(0, rowsMax));

  const [isStarting, setStarting] = useState(kept.length === 0 && later.length > 0);
  useEffect(() => {
    if (isStarting) takeLater();
    setStarting(false);
  }, []);
  if (isStarting) return null;

  const actions = ids.flatMap((id) => calls.known.get(id) ?? []);
  const offer = later.length > 0 && (
    <Notice tone="accent" icon={Layers} action={<Button onClick={takeLater}>Add to the table</Button>}>
      {countOf(later.length, 'more call')} like these came later.
    </Notice>
  );
  if (actions.length > 0)
    return (
      <Batch group={group} actions={actions} calls={calls}>
        {offer}
      </Batch>
    );
  return (
    offer || (
      <Empty icon={CheckCheck} title="None of these is left">
        No such call waits for you.
      </Empty>
    )
  );
}
