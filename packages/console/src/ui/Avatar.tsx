/** A person's initial, or an empty seat. */
export function Avatar({ id }: { id: string | null }) {
  return <span className="avatar" data-initial={id?.[0]} aria-hidden />;
}
