import { once } from 'node:events';
import { createServer } from 'node:http';

/** A shop that costs next to nothing. It ignores idempotency keys, so a second call is a second effect. */
export async function startShop() {
  const refunds = new Map<string, number>();
  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    response.setHeader('content-type', 'application/json');
    if (request.method === 'GET') return void response.end('{"paid":1000,"refunded":0}');
    let body = '';
    request
      .on('data', (chunk) => (body += chunk))
      .on('end', () => {
        const { orderId } = JSON.parse(body);
        refunds.set(orderId, (refunds.get(orderId) ?? 0) + 1);
        response.end(JSON.stringify({ refund: orderId }));
      });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Throws unless exactly this many orders were refunded since the last check, each once. */
    check(count: number) {
      const twice = [...refunds.values()].filter((times) => times > 1).length;
      if (refunds.size !== count || twice > 0)
        throw new Error(`${count} actions refunded ${refunds.size} orders, ${twice} of them twice`);
      refunds.clear();
    },
    stop: () => server.close().closeAllConnections(),
  };
}
