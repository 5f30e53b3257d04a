import { shorten } from '@secondkey/protocol';
import { createTransport } from 'nodemailer';
import { z } from 'zod';
import { detailsOf } from '../rules/notice.ts';
import { type Channel, Secret, type Send, timeoutMs, Undelivered } from './channel.ts';

const subjectLengthMax = 160;

export const Smtp = z.strictObject({
  host: Secret,
  port: z.int().min(1).max(65_535).default(587),
  tls: z.enum(['starttls', 'implicit', 'none']).default('starttls'),
  login: z.strictObject({ user: z.string().min(1), password: z.string().min(1) }).optional(),
  from: z.email(),
});
type Smtp = z.infer<typeof Smtp>;

export const email: Channel<string, Smtp> = { to: z.email(), accountKey: 'smtp', sender };

function sender(to: string, { host, port, tls, login, from }: Smtp): Send {
  const transport = createTransport({
    host,
    port,
    secure: tls === 'implicit',
    requireTLS: tls === 'starttls',
    ignoreTLS: tls === 'none',
    auth: login && { user: login.user, pass: login.password },
    dnsTimeout: timeoutMs,
    connectionTimeout: timeoutMs,
    greetingTimeout: timeoutMs,
    socketTimeout: timeoutMs,
  });
  return async ({ id, notice }) => {
    const { headline, summary, url } = notice;
    try {
      await transport.sendMail({
        from: { name: 'Secondkey', address: from },
        to,
        messageId: `<${id}@${from.split('@')[1]}>`,
        headers: { 'Auto-Submitted': 'auto-generated' },
        // A mail reader would decode `=?…?=` into text that nobody has checked.
        subject: shorten(`${headline}: ${summary}`, subjectLengthMax).replaceAll('=?', '= ?'),
        text: [headline, '', summary, '', ...detailsOf(notice), '', url, ''].join('\n'),
      });
      return null;
    } catch (error) {
      const { responseCode, code } = error as { responseCode?: number; code?: string };
      if (!responseCode) throw error;
      // A refused login or handshake is ours to mend, and the mail should then still go.
      const isFinal = responseCode >= 550 && (code === 'EENVELOPE' || code === 'EMESSAGE');
      throw new Undelivered(`smtp_${responseCode}`, { isFinal });
    }
  };
}
