import { Link, useLocation } from 'wouter';
import { useActions } from '../../api/queries.ts';
import { isAdmin, useMe } from '../../api/session.ts';
import { Card, Page } from '../../ui/layout.tsx';
import { Ago } from '../../ui/time.tsx';
import { ActionList } from '../lists/ActionList.tsx';
import { PolicyHistory } from '../policy/PolicyHistory.tsx';
import { Anchor } from './Anchor.tsx';
import { Emergencies } from './Emergencies.tsx';
import { Halts } from './Halts.tsx';
import { Principals } from './principals/Principals.tsx';
import { Reviews } from './Reviews.tsx';

const maySeeLog = (me: ReturnType<typeof useMe>) =>
  me.tenant === 'default' && (isAdmin(me) || me.roles.includes('auditor'));

export function OperationsPage() {
  const me = useMe();
  const [path] = useLocation();
  const tabs = {
    '/operations': 'Overview',
    ...(isAdmin(me) && { '/operations/principals': 'People and agents' }),
    ...(maySeeLog(me) && { '/operations/policy': 'Policy versions' }),
  };
  return (
    <Page title="Operations" lead="Stop the gate, settle what is in doubt, and see how reviews are going.">
      {Object.keys(tabs).length > 1 && (
        <nav className="tabs" aria-label="Sections">
          {Object.entries(tabs).map(([href, label]) => (
            <Link key={href} href={href} aria-current={path === href ? 'page' : undefined}>
              {label}
            </Link>
          ))}
        </nav>
      )}
      {path === '/operations' ? (
        <Overview />
      ) : path === '/operations/policy' ? (
        <PolicyHistory />
      ) : (
        <Principals />
      )}
    </Page>
  );
}

function Overview() {
  const me = useMe();
  const unknown = useActions({ status: 'unknown', limit: '10' });
  return (
    <>
      <Emergencies />
      <Halts />
      <Card title="Unknown outcomes">
        <ActionList
          query={unknown}
          empty={<p className="body muted">None. Every call’s outcome is known.</p>}
        >
          {(action) => <Ago time={action.updatedAt} />}
        </ActionList>
      </Card>
      <Reviews />
      {maySeeLog(me) && <Anchor />}
    </>
  );
}
