import type { Pin } from '@secondkey/protocol';

export function pinOf(pins: readonly Pin[], person: { tenant: string; id: string }): Pin | undefined {
  return pins.find(
    ({ tenant, id }) => tenant === person.tenant && id.toLowerCase() === person.id.toLowerCase(),
  );
}
