import { readConfig } from '@secondkey/config';
import { dataOf, isKind, kinds, questions, sha256, verifyRecord } from '@secondkey/protocol';
import type { Service } from '@secondkey/runtime';
import { z } from 'zod';
import { takeSlackVotes } from './channels/slack-votes.ts';
import { loadConfig } from './config.ts';
import { startCourier } from './courier.ts';
import { createIntake } from './intake.ts';
import { alertOfFork, alertOfRecord } from './rules/alerts.ts';
import { migrations } from './tables.ts';

const Settings = z.object({
  SECONDKEY_NOTIFIER: z.string(),
  SECONDKEY_PUBLIC_URL: z.url({ protocol: /^https?$/ }).optional(),
  SECONDKEY_APPROVAL_URL: z.url().optional(),
});

const forksEveryMs = 15_000;

export const notifier: Service = {
  name: 'notifier',
  migrations,

  start(context) {
    const settings = readConfig(Settings, context.env);
    const config = loadConfig(settings.SECONDKEY_NOTIFIER, context.env);
    const { SECONDKEY_PUBLIC_URL: publicUrl, SECONDKEY_APPROVAL_URL: approvalUrl } = settings;
    // With no public address, the console is on localhost at the approval service's port.
    const origin = () =>
      new URL(publicUrl ?? `http://localhost:${new URL(approvalUrl ?? context.http.listeningOrigin).port}`)
        .origin;

    const intake = createIntake(context.db, config, origin);
    startCourier(context, config.routes);
    if (config.slack) takeSlackVotes(context, config.slack, intake);

    context.onGap(async (record) => {
      const checked = verifyRecord(record, context.trust);
      const alert = checked.ok && alertOfRecord(checked.statement);
      if (alert) await intake.raise(alert);
    });
    context.every('look for forks of the log', forksEveryMs, async () => {
      for (const fork of await context.ask(questions.relayForks, {})) await intake.raise(alertOfFork(fork));
    });
    // Not `receive`, which would skip a forged record in silence.
    context.subscribe('decisions', async (record) => {
      const checked = verifyRecord(record, context.trust);
      if (!checked.ok) {
        const id = sha256(`${record.statement} ${record.body}`);
        const about = `On decisions: ${checked.reason}`;
        return intake.raise({ kind: 'set_aside', id, subject: 'set-aside', tenant: null, about });
      }
      const alert = alertOfRecord(checked.statement);
      if (alert) return intake.raise(alert);
      if (!isKind(checked.statement, kinds.action)) return;
      const action = kinds.action.data.safeParse(dataOf(record.body)).data;
      if (action) await intake.follow(action);
      else context.log.error({ action: checked.statement.subject }, 'skipped an action that cannot be read');
    });
  },
};
