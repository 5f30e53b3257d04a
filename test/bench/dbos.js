// The same gate as a DBOS workflow, driven from its own process with no HTTP in front: `node dbos.js DB SHOP`.
import { DBOS } from '@dbos-inc/dbos-sdk';
import { request } from 'undici';
import { drive } from './load.js';

const [systemDatabaseUrl, shop] = process.argv.slice(2);
const daySeconds = 86_400;

async function isRefundable(orderId, amount) {
  const { paid, refunded } = await (await request(`${shop}/orders/${orderId}`)).body.json();
  return amount <= 500 && amount <= paid - refunded;
}

async function pay(orderId, amount) {
  const headers = { 'content-type': 'application/json', 'idempotency-key': DBOS.workflowID };
  const { body } = await request(`${shop}/refunds`, {
    method: 'POST',
    headers,
    body: JSON.stringify({ orderId, amount }),
  });
  return body.json();
}

const refund = DBOS.registerWorkflow(
  async (orderId, amount) => {
    if (!(await DBOS.runStep(() => isRefundable(orderId, amount), { name: 'judge' }))) return 'blocked';
    if (amount > 20) {
      await DBOS.setEvent('status', 'pending');
      if ((await DBOS.recv('vote', daySeconds)) !== 'approve') return 'rejected';
    }
    if (!(await DBOS.runStep(() => isRefundable(orderId, amount), { name: 'recheck' }))) return 'blocked';
    return DBOS.runStep(() => pay(orderId, amount), { name: 'pay' });
  },
  { name: 'refund' },
);

const actionOf = (kind) => async (orderId) => {
  const handle = await DBOS.startWorkflow(refund, { workflowID: orderId })(
    orderId,
    kind === 'approved' ? 42 : 5,
  );
  if (kind === 'approved') {
    await DBOS.getEvent(orderId, 'status', 60);
    await DBOS.send(orderId, 'approve', 'vote');
  }
  const result = await handle.getResult();
  if (result.refund !== orderId) throw new Error(`A workflow ended with ${JSON.stringify(result)}`);
};

DBOS.setConfig({
  name: 'bench',
  systemDatabaseUrl,
  systemDatabasePoolSize: 20,
  notificationCoalesceMs: 1,
  logLevel: 'error',
});
await DBOS.launch();
process.on(
  'message',
  ({ kind, ...load }) => void drive(actionOf(kind), load).then((figures) => process.send(figures)),
);
process.on('disconnect', () => process.exit());
process.send('ready');
