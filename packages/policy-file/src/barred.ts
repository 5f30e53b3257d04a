import { foldPerson, type Payload, personTag } from '@secondkey/protocol';

/**
 * The tags of whoever a call is on behalf of, and of these others. An owner is never among them, as the only seat that
 * they can fill is there for their own work.
 */
export function barredFrom({ id, owner, context }: Payload, others: readonly string[] = []): string[] {
  const people = [context.onBehalfOf ?? [], others].flat();
  const tags = people.flatMap((each) =>
    owner && foldPerson(each) === foldPerson(owner) ? [] : personTag(id, each),
  );
  return [...new Set(tags)];
}
