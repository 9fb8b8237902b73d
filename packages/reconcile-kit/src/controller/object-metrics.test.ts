import { expect, test } from '@jest/globals';
import { Gauge, Registry } from 'prom-client';
import { objectSeries } from './object-metrics.ts';

test("objects' series are those that Prometheus's own client writes, whatever their labels hold", async () => {
  const texts = ['plain', 'a "quote"', 'back\\slash\\', 'two\nlines', 'ünï', '{a="b"} 1'];
  const objects = Array.from({ length: 450 }, (_, index) => ({ metadata: { namespace: 'a', name: `n${index}` } }));
  const gauge = { name: 'sample', help: 'One\\\nline.', labelNames: ['text'] };
  // The last of two samples with the same labels counts.
  const samples = () => [...texts, texts[0]].map((text, value) => ({ value, labels: { text } }));
  const runner = {
    definition: { gauges: [{ ...gauge, samples }] },
    entries: () => objects.values().map((object) => ({ object })),
  };

  const registry = new Registry();
  const reference = new Gauge({ ...gauge, labelNames: ['namespace', 'name', 'text'], registers: [registry] });
  for (const { metadata } of objects) {
    for (const { value, labels } of samples()) reference.set({ ...metadata, ...labels }, value);
  }
  const written = [...objectSeries([runner])].join('');
  expect(written.slice(written.indexOf('# HELP sample'))).toBe(await registry.metrics());
});
