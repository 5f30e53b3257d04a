import { Activity, Archive, CircleUser, Inbox, type LucideIcon, Repeat, ScanEye } from 'lucide-react';
import { Link, useLocation } from 'wouter';
import { useCounts } from '../api/queries.ts';
import { useMe } from '../api/session.ts';
import logo from '../ui/logo.svg';

export function Navigation() {
  const me = useMe();
  const { data: counts } = useCounts();
  return (
    <nav className="navigation" aria-label="Main">
      <div className="brand">
        <img src={logo} alt="" />
        Secondkey
      </div>
      <Item href="/" icon={Inbox} label="Inbox" count={counts && counts.awaiting + counts.emergencyReviews} />
      <Item href="/spot-checks" icon={ScanEye} label="Spot checks" count={counts?.spotChecks} />
      <Item href="/remembered" icon={Repeat} label="Remembered" />
      <Item href="/history" icon={Archive} label="History" />
      <Item href="/operations" icon={Activity} label="Operations" count={counts?.unknown} />
      <Item href="/account" icon={CircleUser} label="Account" note={me.id} />
    </nav>
  );
}

interface ItemProps {
  href: string;
  icon: LucideIcon;
  label: string;
  count?: number;
  note?: string;
}

function Item({ href, icon: Icon, label, count = 0, note }: ItemProps) {
  const [path] = useLocation();
  const isCurrent = path === href || path.startsWith(`${href}/`);
  return (
    <Link href={href} aria-current={isCurrent ? 'page' : undefined}>
      <Icon />
      <span>
        {label} {note && <small>{note}</small>}
      </span>
      {count > 0 && <span className="count">{count > 999 ? '999+' : count}</span>}
    </Link>
  );
}
