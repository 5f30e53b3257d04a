import { readFileSync } from 'node:fs';
import { startShop } from '../../examples/shop/index.ts';

const token = readFileSync('/run/secondkey/secret', 'utf8');
await startShop({ host: '0.0.0.0', port: 8700, token, stateFile: '/run/secondkey/shop.json' });
