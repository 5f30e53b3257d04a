import { Readable } from 'node:stream';
import { questions, ReportPage, type ReportQuery } from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Parts } from '../parts.ts';
import { answerBytes, stalledMsMax } from '../load/admission.ts';
import { type Api, Period, route } from '../core/api.ts';
import { tenantOfEvidence } from './audit.routes.ts';
import { ListQuery } from '../actions/actions.routes.ts';
import { sortKey } from '../actions/actions.sql.ts';
import { listColumns } from '../actions/spreadsheet.rules.ts';
import { csvHeader, csvHeaderOf, csvLines, csvLinesOf } from './csv.ts';

async function sendCsv(reply: FastifyReply, name: string, pages: AsyncGenerator<string, void>) {
  // Before the answer begins, so that a refusal is a problem and not a broken file.
  const first = await pages.next();
  async function* lines() {
    yield first.value ?? '';
    for await (const page of pages) {
      if (reply.request.admission.over.aborted) throw new Error('The download was cut short.');
      reply.raw.setTimeout(stalledMsMax);
      yield page;
    }
  }
  return reply
    .type('text/csv; charset=utf-8')
    .header('content-disposition', `attachment; filename="${name}"`)
    .send(Readable.from(lines(), { objectMode: false }));
}

export function reportRoutes(api: Api, { context, reads }: Parts): void {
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
    handler(request, reply) {
      const query = { ...request.query, feed: false };
      async function* pages() {
        const first = await page(request, query);
        yield csvHeader + csvLines(first.rows);
        for (let { cursor } = first; cursor < first.size; ) {
          const next = await page(request, { ...query, cursor });
          cursor = next.cursor;
          yield csvLines(next.rows);
        }
      }
      return sendCsv(reply, 'secondkey-report.csv', pages());
    },
  });

  route(api, 'GET /actions.csv', {
    operationId: 'listActionsCsv',
    summary: 'Every action that a list has, for a spreadsheet',
    querystring: ListQuery.omit({ awaiting: true, order: true, cursor: true, limit: true }),
    config,
    exposeHeadRoute: false,
    handler(request, reply) {
      async function* pages() {
        let header = csvHeaderOf(Object.keys(listColumns));
        let after: number[] | undefined;
        do {
          await request.confirmCaller();
          // Refuses whoever may not have a report.
          tenantOfEvidence(request.caller);
          const filter = { ...request.query, after, limit: 500 };
          const { items, last } = await reads.actions(request.caller, filter);
          yield header +
            csvLinesOf(
              items.map(({ action, emergencyReviews }) =>
                Object.entries(listColumns).map(([name, read]) => [
                  name,
                  read({ ...action, emergencyReviews }),
                ]),
              ),
            );
          [header, after] = ['', last && sortKey(last, filter)];
        } while (after);
      }
      return sendCsv(reply, 'secondkey-history.csv', pages());
    },
  });
}
