import { Duration } from '@secondkey/protocol';
import { z } from 'zod';
import { Expression, FollowingTime, Placeholders, QuotedText, Text, Timeout } from '../scalars.ts';

const HeaderName = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, 'is no header name');
const OptionalHeaderName = z.string().regex(/^[\w!#$%&'*+.^`|~-]+\??$/, 'is no header name');
const Fields = z.record(z.string(), z.unknown(), 'expected a map of names to expressions');

export const CredentialsEntry = z.strictObject({
  headers: z.record(HeaderName, QuotedText).optional(),
  query: z.record(Text, QuotedText).optional(),
  basic: z.strictObject({ username: Text, password: QuotedText.optional() }).optional(),
  oauth2: z
    .strictObject({
      tokenUrl: Text,
      clientId: Text,
      clientSecret: Text.optional(),
      clientAuth: z.enum(['basic', 'post']).optional().describe('Where the secret goes'),
      scope: Text.optional(),
      params: z.record(Text, QuotedText).optional().describe('More for the token request, such as audience'),
    })
    .optional()
    .describe('The client credentials grant'),
  tls: z
    .strictObject({
      cert: Text.optional(),
      key: Text.optional(),
      passphrase: Text.optional(),
      ca: Text.optional(),
    })
    .optional()
    .describe('A client certificate, and the authority to trust, as PEM'),
});
export type CredentialsEntry = z.infer<typeof CredentialsEntry>;

export const EndpointEntry = z.strictObject({
  url: Text,
  query: Fields.optional().describe(
    'An expression for each parameter. One whose name ends in ? is left out if its argument is absent',
  ),
  headers: z.record(OptionalHeaderName, QuotedText).optional(),
  credentials: Text.optional().describe("One of the file's credentials, by name"),
});
export type EndpointEntry = z.infer<typeof EndpointEntry>;

const JobEntry = z.strictObject({
  link: Expression.optional().describe("The job's address, from response"),
  url: Text.optional().describe("The job's address, with placeholders"),
  with: Placeholders.optional().describe("Values for the URL's placeholders, from response"),
  doneWhen: Expression.optional().describe('A condition on response: the job has succeeded'),
  failedWhen: Expression.optional().describe('A condition on response: the job has ended with no effect'),
  every: Timeout.optional().describe('The longest wait between two looks'),
  within: FollowingTime.optional().describe('How long to follow it'),
});
export type JobEntry = z.infer<typeof JobEntry>;

export const HttpEntry = EndpointEntry.extend({
  method: z.enum(['GET', 'POST', 'PUT', 'PATCH', 'DELETE']),
  timeout: Timeout.optional(),
  idempotent: Duration.optional().describe('For how long the tool remembers an Idempotency-Key'),
  idempotencyHeader: HeaderName.optional().describe("The tool's name for Idempotency-Key"),
  encoding: z.enum(['json', 'form', 'text']).optional(),
  lists: z.enum(['indexed', 'repeated']).optional().describe('In a form: a[0]=x&a[1]=y, or a=x&a=y'),
  styles: z
    .record(z.string(), z.enum(['comma', 'space', 'pipe', 'brackets', 'exploded', 'json']))
    .optional()
    .describe("In a form: how a field's list or map is spelled"),
  body: z
    .union(
      [Expression, Fields, z.literal(false)],
      'expected an expression, a map of names to expressions, or false',
    )
    .optional()
    .describe(
      'An expression, or one for each field. A field whose name ends in ? is left out if its argument is absent',
    ),
  'body?': Expression.optional().describe('A body that is left out if its argument is absent'),
  failedWhen: Expression.optional().describe('A condition on response that makes a 2xx answer a failure'),
  keepHeaders: z.array(HeaderName).min(1).optional().describe('Headers of the answer to put in the result'),
  job: z
    .union([JobEntry, z.literal(false)], 'expected a map, or false')
    .optional()
    .describe('How to follow a job to its end, or false if a 202 is all that the tool does'),
});
export type HttpEntry = z.infer<typeof HttpEntry>;

export const BodyEntry = HttpEntry.pick({
  encoding: true,
  lists: true,
  styles: true,
  body: true,
  'body?': true,
});
export type BodyEntry = z.infer<typeof BodyEntry>;
