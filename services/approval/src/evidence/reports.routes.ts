import { Readable } from 'node:stream';
import { questions, ReportPage, type ReportQuery } from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Parts } from '../parts.ts';
import { answerBytes, stalledMsMax } from '../load/admission.ts';
import { type Api, Period, route } from '../core/api.ts';
import { tenantOfEvidence } from './audit.routes.ts';
import { csvHeader, csvLines } from './csv.ts';

export function reportRoutes(api: Api, { context }: Parts): void {
  const config = { answerBytes: answerBytes.page };

  async function page(request: FastifyRequest, query: Omit<ReportQuery, 'tenant'>): Promise<ReportPage> {
    if ((query.from ?? 0) > (query.to ?? Infinity))
      throw new Problem(400, 'invalid_request', 'from: is later than to');
    await request.confirmCaller();
    return context.ask(questions.report, { ...query, tenant: tenantOfEvidence(request.caller) });
  }

  route(api, 'GET /audit/report', {
    operationId: 'readReport',
    summary: 'A page of flat rows from the log, one for each action',
    querystring: Period.extend({
      cursor: z.coerce.number().int().nonnegative().optional(),
      feed: z
        .stringbool()
        .default(false)
        .describe('A row whenever an action settles, or changes after that.'),
    }),
    response: { 200: ReportPage },
    config,
    handler: (request) => page(request, request.query),
  });

  route(api, 'GET /audit/report.csv', {
    operationId: 'reportCsv',
    summary: 'The whole report, for a spreadsheet',
    querystring: Period,
    config,
    exposeHeadRoute: false,
    async handler(request, reply) {
      const query = { ...request.query, feed: false };
      // Before the answer begins, so that a refusal is a problem and not a broken file.
      const first = await page(request, query);
      async function* lines() {
        yield csvHeader + csvLines(first.rows);
        for (let { cursor } = first; cursor < first.size && !request.admission.over.aborted; ) {
          const next = await page(request, { ...query, cursor });
          cursor = next.cursor;
          reply.raw.setTimeout(stalledMsMax);
          yield csvLines(next.rows);
        }
      }
      return reply
        .type('text/csv; charset=utf-8')
        .header('content-disposition', 'attachment; filename="secondkey-report.csv"')
        .send(Readable.from(lines(), { objectMode: false }));
    },
  });
}
