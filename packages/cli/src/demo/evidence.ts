import { verifyLog } from '@secondkey/verifier/evidence';
import { AnchorInfo } from '@secondkey/protocol';
import { createApi } from '../api.ts';
import { readLog } from '../audit/live.ts';
import { describeReport } from '../audit/verify.ts';
import { confirm, type Scene, say } from './stage.ts';

export const evidenceScenes: Scene[] = [
  {
    title: 'The log verifies',
    async play({ client }) {
      const auditor = createApi(client.SECONDKEY_URL, client.SECONDKEY_TOKEN);
      const { size } = await auditor.post('/v1/audit/anchors', AnchorInfo);
      say('auditor', `anchors ${size} entries`);
      const report = await verifyLog(readLog(auditor), client);
      for (const line of describeReport(report)) say('verifier', line);
      confirm([report.valid, report.lastAnchor?.size], [true, size]);
    },
  },
  {
    title: 'A copy with one amount changed fails at that entry',
    async play({ client }) {
      const copy = [];
      for await (const page of readLog(createApi(client.SECONDKEY_URL, client.SECONDKEY_TOKEN)))
        copy.push(...page);
      const entry = copy.findIndex(({ body }) => body?.includes('"amount":120'));
      say('forger', `changes $120 to $12 in entry ${entry}`);
      const forged = copy.map((line, seq) =>
        seq === entry ? { ...line, body: line.body?.replace('"amount":120', '"amount":12') } : line,
      );
      const report = await verifyLog([forged], client);
      for (const line of describeReport(report)) say('verifier', line);
      confirm(report.faults[0], { entry, cause: 'its body is not the one that was signed' });
    },
  },
];
