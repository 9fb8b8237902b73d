import { expect, test } from '@jest/globals';
import { Node, type ConfigMap } from '@keelson/api/core';
import { aChassis, anImage, stored } from '../../test/fixtures.ts';
import { planMaintenance } from './maintenance.ts';
import { planNodesConfig, systemIdOf } from './node-settings.ts';
import { CLAIM_LABEL, planRoster } from './roster.ts';

const node = (name: string, labels: object = { role: 'compute' }) => stored(Node, name, {}, { labels });
const link = { remote: 'r', addresses: { nb: 'nb', sb: 'sb' }, incarnation: 0, secretName: 's' };
const facts = { image: anImage('ovn'), link, jobs: [], switching: new Set<string>(), controlled: new Set<string>() };

test('a system ID is a fixed UUID of the cluster and the node', () => {
  expect(systemIdOf(aChassis(), 'node1')).toBe('b890421b-51bc-549c-8ec8-affc9734eca3');
  expect(systemIdOf(aChassis({ targetClusterRef: { name: 'edge' } }), 'node1')).not.toBe(
    systemIdOf(aChassis(), 'node1'),
  );
});

test('without a status, a running node gets its settings again and a claimed one that is not selected leaves', () => {
  const nodes = [node('new'), node('running'), node('stray', { [CLAIM_LABEL]: 'openstack_main' })];
  expect(planRoster(aChassis(), nodes, new Set(['running'])).nodes).toMatchObject([
    { name: 'new', configHash: expect.any(String) },
    { name: 'running', configHash: undefined },
    { name: 'stray', leaving: true },
  ]);
});

test('a gateway that is down or deleted is evacuated without waiting for it', () => {
  const chassis = aChassis({}, { nodes: ['deleted', 'down'].map((name) => ({ name, systemID: name, gateway: true })) });
  const { jobs, deferred } = planMaintenance(
    chassis,
    planRoster(chassis, [node('down')], new Set(['down'])).nodes,
    facts,
  );
  expect(jobs.map(({ body }) => body.metadata.name)).toEqual(Array(2).fill(expect.stringContaining('main-evacuate-')));
  expect(deferred).toEqual(['down (its OVS pod is not ready)']);
});

test('a change to every node runs twenty Jobs at a time', () => {
  const names = new Set(Array.from({ length: 50 }, (_, index) => `node${index}`));
  const roster = planRoster(
    aChassis(),
    [...names].map((name) => node(name)),
    names,
  );
  const { jobs, deferred } = planMaintenance(aChassis(), roster.nodes, { ...facts, switching: names });
  expect([jobs.length, deferred.length]).toEqual([20, 30]);
});

test.each([1, 64])('with %d bridge mappings, the nodes that do not fit the ConfigMap are skipped', (count) => {
  const chassis = aChassis({
    bridgeMappings: Array.from({ length: count }, (_, index) => ({
      physicalNetwork: `physnet${index}`,
      bridge: `br-${index}`,
    })),
  });
  const { nodes, skipped } = planRoster(
    chassis,
    Array.from({ length: 2600 }, (_, index) => node(`compute-${index}.example.org`)),
    new Set(),
  );
  expect(
    Object.entries((planNodesConfig(chassis, nodes).body as ConfigMap).data ?? {})
      .flat()
      .join('').length,
  ).toBeLessThan(2 ** 20);
  expect(nodes.length).toBeGreaterThan(700);
  expect(skipped[0]?.reason).toBe('TooManyNodes');
});
