import { Compass } from 'lucide-react';
import { Link, Route, Switch, useLocation } from 'wouter';
import { Me, switchTo, useSession } from '../api/session.ts';
import { AccountPage } from '../pages/account/AccountPage.tsx';
import { HistoryPage } from '../pages/lists/HistoryPage.tsx';
import { InboxPage } from '../pages/lists/InboxPage.tsx';
import { SpotChecksPage } from '../pages/lists/SpotChecksPage.tsx';
import { LoginPage } from '../pages/login/LoginPage.tsx';
import { OperationsPage } from '../pages/operations/OperationsPage.tsx';
import { RememberedPage } from '../pages/remembered/RememberedPage.tsx';
import { ReviewPage } from '../pages/review/ReviewPage.tsx';
import { RunPage } from '../pages/run/RunPage.tsx';
import { SignInPage } from '../pages/sign-in/SignInPage.tsx';
import { TogetherPage } from '../pages/together/TogetherPage.tsx';
import { Page } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Shell } from './Shell.tsx';

export function App() {
  const session = useSession();
  const [path] = useLocation();
  // Before anything is drawn for them.
  const name = session.data === undefined ? '' : switchTo(session.data);

  return (
    <Loaded query={session}>
      {(me) =>
        !me || path === '/sign-in' ? (
          <SignInPage me={me} />
        ) : (
          <Me key={name} value={me}>
            <Shell>
              <Pages />
            </Shell>
          </Me>
        )
      }
    </Loaded>
  );
}

function Pages() {
  return (
    <Switch>
      <Route path="/" component={InboxPage} />
      <Route path="/together" component={TogetherPage} />
      <Route path="/history" component={HistoryPage} />
      <Route path="/run" component={RunPage} />
      <Route path="/spot-checks" component={SpotChecksPage} />
      <Route path="/remembered" component={RememberedPage} />
      <Route path="/actions/:id">{({ id }) => <ReviewPage key={id} id={id} />}</Route>
      <Route path="/operations" component={OperationsPage} />
      <Route path="/operations/principals" component={OperationsPage} />
      <Route path="/operations/policy" component={OperationsPage} />
      <Route path="/account" component={AccountPage} />
      <Route path="/login" component={LoginPage} />
      <Route>
        <Page title="Not found">
          <Empty icon={Compass} title="There is no such page">
            Check the address, or <Link href="/">start again</Link>.
          </Empty>
        </Page>
      </Route>
    </Switch>
  );
}
