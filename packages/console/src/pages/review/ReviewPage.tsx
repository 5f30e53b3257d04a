import type { Action } from '@secondkey/protocol';
import { Eraser, ShieldX, TriangleAlert } from 'lucide-react';
import { useMemo } from 'react';
import { useAction, useOutlook } from '../../api/queries.ts';
import { useMe } from '../../api/session.ts';
import { hasVoted, isOwnRequest, titleOf } from '../../lib/action.ts';
import { checkPayload } from '../../lib/payload.ts';
import { shorten, showHidden } from '../../lib/protocol.ts';
import { StatusBadge } from '../../ui/Badge.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Summary, Text } from '../../ui/Text.tsx';
import { Ago, Countdown } from '../../ui/time.tsx';
import { AgentContext } from './AgentContext.tsx';
import { Analysis } from './Analysis.tsx';
import { AskedAgain } from './AskedAgain.tsx';
import { Cancel, Resolution } from './Closing.tsx';
import { Decision } from './Decision.tsx';
import { EmergencyOffer, EmergencyReviews } from './Emergency.tsx';
import { Arguments, EditMade, Facts, Identifiers, Result, Rules } from './evidence.tsx';
import { FileEdit } from './FileEdit.tsx';
import { NotEnforced } from './NotEnforced.tsx';
import { OutlookNotices } from './Outlook.tsx';
import { ProofDownload } from './ProofDownload.tsx';
import { Covered, Remember } from './Remember.tsx';
import { useVote } from './requests.ts';
import { RowCount } from './RowCount.tsx';
import { MarkedBy, SameRun } from './Run.tsx';
import { Seats } from './Seats.tsx';
import { SpotCheck } from './SpotCheck.tsx';
import { Skip, Standing } from './Standing.tsx';
import { Timeline } from './Timeline.tsx';
import { Undo, UndoLinks } from './Undo.tsx';
import { Unsent } from './Unsent.tsx';

export function ReviewPage({ id }: { id: string }) {
  return (
    <div className="page review">
      <Loaded query={useAction(id)}>{(action) => <Review action={action} />}</Loaded>
    </div>
  );
}

function Review({ action }: { action: Action }) {
  const { payload, text, isIntact } = useMemo(() => checkPayload(action), [action]);
  const vote = useVote(action);
  const me = useMe();
  const outlook = useOutlook(action);
  const hasContent = !action.erasedAt && !action.withheld;
  const isEligible = !outlook.isBarred && !outlook.notPinned && !outlook.inVain;
  const mayApprove = isEligible && (!hasVoted(me, action) || Boolean(outlook.lapsed?.includes(me.id)));

  return (
    <>
      <title>{`${showHidden(shorten(titleOf(action), 80))} · Secondkey`}</title>
      <AskedAgain action={action} hasJustVoted={vote.isSuccess} />
      <header className="review-head">
        <div>
          <p className="meta">
            <StatusBadge status={action.status} receipt={action.receipt} />
            {action.status === 'pending' && action.expiresAt && <Countdown until={action.expiresAt} />}
            {action.status === 'pending' && <Skip id={action.id} />}
          </p>
          <h1>
            <Summary tool={action.tool} text={titleOf(action)} />
          </h1>
          <p className="muted">
            <strong>{payload.agent}</strong>
            {isOwnRequest(action)
              ? ' asked for'
              : `${payload.owner ? `, owned by ${payload.owner},` : ''} proposed`}{' '}
            <code>{payload.tool}</code> <Ago time={action.createdAt} />
          </p>
        </div>
        {isIntact && <Decision action={action} args={payload.args} vote={vote} mayApprove={mayApprove} />}
        <Resolution action={action} />
        <Undo action={action} />
      </header>

      {action.erasedAt && (
        <Notice tone="neutral" icon={Eraser}>
          The content of this action was erased <Ago time={action.erasedAt} />. Who decided it is still on
          record.
        </Notice>
      )}
      {action.withheld && (
        <Notice tone="neutral" icon={Eraser}>
          This call may have held a secret, so policy kept only its tool and its paths.
        </Notice>
      )}
      {!isIntact && hasContent && (
        <Notice tone="bad" icon={ShieldX} role="alert">
          <strong>This call does not match its hash, so you cannot vote on it.</strong> It was changed on its
          way to this page. Tell an admin.
        </Notice>
      )}
      {action.irreversible && !action.final && (
        <Notice tone="bad" icon={TriangleAlert}>
          <strong>This cannot be undone.</strong> <Text>{action.irreversible}</Text>
        </Notice>
      )}
      <NotEnforced action={action} />
      <Unsent action={action} />
      <OutlookNotices outlook={outlook} />
      {isIntact && mayApprove && <Remember action={action} vote={vote} />}
      {isIntact && isEligible && <EmergencyOffer action={action} vote={vote} />}
      {action.votes.some(({ emergency }) => emergency) && <EmergencyReviews action={action} />}
      <Covered action={action} />
      <UndoLinks action={action} />
      <Standing action={action} vote={vote} />

      <div className="review-body">
        <div className="stack">
          <SpotCheck action={action} />
          <RowCount action={action} fresh={outlook.fresh} />
          <Analysis action={action} />
          <FileEdit tool={payload.tool} args={payload.args} />
          <EditMade action={action} args={payload.args} />
          {hasContent && <Arguments args={payload.args} action={action} isIntact={isIntact} />}
          <MarkedBy action={action} />
          <Facts action={action} fresh={outlook.fresh} />
          {!isOwnRequest(action) && <AgentContext context={payload.context} />}
          <Result action={action} />
        </div>
        <div className="stack">
          <Rules action={action} />
          <Seats action={action} />
          <Timeline action={action} />
          {payload.context.runId && <SameRun action={action} runId={payload.context.runId} />}
          <Identifiers action={action} payloadText={text} />
          <ProofDownload action={action} />
          <Cancel action={action} />
        </div>
      </div>
    </>
  );
}
