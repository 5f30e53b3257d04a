import { Registry } from 'prom-client';
import { expect, it, vi } from 'vitest';
import { readOnScrape } from '../src/readings.ts';

it('reads only when scraped, and leaves out what fails or hangs', async () => {
  const metrics = new Registry();
  const depth = { name: 'depth', help: 'Depth', labelNames: ['service'] };
  const read = vi.fn(() => [{ labels: { service: 'well' }, value: 3 }]);
  readOnScrape(metrics, { ...depth, read });
  readOnScrape(metrics, { ...depth, read: () => new Promise(() => {}) });
  readOnScrape(metrics, { name: 'broken', help: 'Broken', read: () => Promise.reject(new Error('down')) });
  expect(read).not.toHaveBeenCalled();

  const [text] = await Promise.all([metrics.metrics(), metrics.metrics()]);
  expect(text.match(/^\w.*/gm)).toEqual(['depth{service="well"} 3']);
  expect(read).toHaveBeenCalledOnce();
});
