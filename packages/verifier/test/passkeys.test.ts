import { endorsementChallenge, peekStatement, toTime, voteChallenge } from '@secondkey/protocol';
import { describe, expect, it } from 'vitest';
import { authenticator } from '../../protocol/test/authenticator.ts';
import { at, id, logOf, person, story, verify } from './forge.ts';

const [own, other] = [authenticator(), authenticator()];
const enrolled = { revision: 2, passkeys: [own.passkey], hasEnrolled: true };
const firstCause = (records) => verify(logOf(records)).faults[0]?.cause;

describe('a vote under step-up', () => {
  const { payloadHash } = peekStatement(story().proposed.statement).claims;
  const challenge = voteChallenge({ id, payloadHash }, 'approve');
  const stepUp = { asks: [{ rule: 'review', seats: [['support']], stepUp: 'passkey' }] };
  const causeWith = (assertion, passkey = own.passkey.id) => {
    const changes = { verdict: stepUp, voter: { standing: 2, passkey: passkey ?? undefined } };
    return firstCause([...Object.values(story({ ...changes, approved: { assertion } })), person(enrolled)]);
  };

  it('holds with its assertion', () => expect(causeWith(own.assert(challenge))).toBeUndefined());

  it.each([
    ['no passkey', undefined, null, 'do not satisfy'],
    ['no assertion', undefined, own.passkey.id, 'did not sign'],
    [
      "a rejection's assertion",
      own.assert(voteChallenge({ id, payloadHash }, 'reject')),
      undefined,
      'did not sign',
    ],
    ['a passkey that was never enrolled', other.assert(challenge), other.passkey.id, 'did not hold'],
  ])('fails with %s', (_what, assertion, passkey, cause) => {
    expect(causeWith(assertion, passkey)).toContain(cause);
  });
});

describe('a second passkey', () => {
  const holder = { tenant: 'default', id: 'support-lead', revision: 2 };
  const endorsing = endorsementChallenge(holder, other.passkey);
  const permit = (until) => ({ passkeyPermit: { by: 'admin', until: toTime(until) } });
  const causeWith = (before, endorsement) => {
    const added = { revision: 3, passkeys: [own.passkey, other.passkey], hasEnrolled: true, endorsement };
    return firstCause([story().keys, person(), person({ ...enrolled, ...before }), person(added)]);
  };

  it('holds with an endorsement or a permit', () => {
    expect([causeWith({}, own.assert(endorsing)), causeWith(permit(at + 1))]).toEqual([undefined, undefined]);
  });

  it.each([
    ['neither', {}, undefined],
    ['its own endorsement', {}, other.assert(endorsing)],
    ['a permit from its own holder', { passkeyPermit: { by: holder.id, until: toTime(at + 1) } }, undefined],
    ['a permit that had run out', permit(at), undefined],
  ])('fails with %s', (_what, before, endorsement) => {
    expect(causeWith(before, endorsement)).toContain('added without authority');
  });
});
