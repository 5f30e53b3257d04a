import { shorten } from '@secondkey/protocol';
import { createTransport } from 'nodemailer';
import type { Smtp } from '../config.ts';
import { detailsOf } from '../rules/notice.ts';
import { type Send, timeoutMs, Undelivered } from './channel.ts';

const subjectLengthMax = 160;

export function emailSender({ host, port, tls, login, from }: Smtp, to: string): Send {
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
