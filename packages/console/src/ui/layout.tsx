import type { ComponentProps, ReactNode } from 'react';

export function Page({ title, lead, children }: { title: string; lead?: ReactNode; children: ReactNode }) {
  return (
    <div className="page">
      <title>{`${title} · Secondkey`}</title>
      <header>
        <h1>{title}</h1>
        {lead && <p className="muted">{lead}</p>}
      </header>
      {children}
    </div>
  );
}

export function Card({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section className="card">
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** A card with a padded body. */
export function Panel({ className = '', children, ...card }: PanelProps) {
  return (
    <Card {...card}>
      <div className={`body ${className}`}>{children}</div>
    </Card>
  );
}

type PanelProps = ComponentProps<typeof Card> & { className?: string };
