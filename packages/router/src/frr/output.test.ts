import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import * as E from 'fp-ts/lib/Either.js';
import { observeLinks, observeRoutes } from '../kernel/observe.ts';
import { difference, redact, statements, steppingStone } from './config.ts';
import { bfdPeers, bgpNeighbors, evpnVnis, ribRoutes } from './state.ts';

const seeded = { seed: 9, numRuns: 200 };
const printing = (stdout) => async () => ({ code: 0, stdout, stderr: '' });

// Users name VRFs and interfaces, so some are FRR's own words.
const name = fc.constantFrom('red', 'blue', 'exit', 'vrf', 'password', 'constructor');
const instances = fc.uniqueArray(
  fc.record({ vrf: name, asn: fc.integer({ min: 1, max: 3 }), peers: fc.uniqueArray(name) }),
  { selector: ({ vrf }) => vrf },
);

const configOf = (all, indent = ' ', between = '') =>
  all
    .flatMap(({ vrf, asn, peers }) => [
      `router bgp ${asn} vrf ${vrf}`,
      ...peers.map((peer) => `${indent}neighbor ${peer} password hunter2`),
      `${indent}address-family ipv4 unicast`,
      ...peers.map((peer) => `${indent}${indent}neighbor ${peer} activate`),
      `${indent}exit-address-family`,
      `exit${between}`,
    ])
    .join('\n');

test('order and layout make no difference, and each missing line is found in its section', async () => {
  const property = fc.property(instances, fc.nat(), (all, pick) => {
    const wanted = configOf(all);
    const printed = configOf(all.toReversed(), '   ', '\n!').replaceAll('\n', ' \r\n');
    expect(difference(wanted, `frr version 10\n${printed}\nend\n`)).toEqual({ missing: [], extra: [] });

    const short = all[pick % all.length];
    if (!short?.peers[0]) return;
    const running = configOf(all.map((each) => (each === short ? { ...each, peers: each.peers.slice(1) } : each)));
    const { missing, extra } = difference(wanted, running);
    expect(extra).toEqual([]);
    expect(missing.map(({ context }) => context.slice(1))).toEqual([[], ['address-family ipv4 unicast']]);
    expect(missing[0].context[0]).toBe(`router bgp ${short.asn} vrf ${short.vrf}`);
  });
  await fc.assert(property, seeded);
});

test('no password survives in a difference or a message, whatever the neighbour is called', async () => {
  const property = fc.property(instances, (all) => {
    expect(JSON.stringify(difference(configOf(all), '')) + redact(configOf(all))).not.toContain('hunter2');
  });
  await fc.assert(property, seeded);
});

test('a stepping stone drops the instances whose AS number changes, and only those', async () => {
  const property = fc.property(instances, instances, (wanted, running) => {
    const kept = running.filter(({ vrf, asn }) => !wanted.some((each) => each.vrf === vrf && each.asn !== asn));
    const stone = steppingStone(configOf(wanted), configOf(running));
    expect(stone && statements(stone)).toEqual(
      kept.length === running.length ? undefined : kept.length === 0 ? '' : statements(configOf(kept)),
    );
  });
  await fc.assert(property, seeded);
});

test('every neighbour is read with its VRF, past the fields that we do not know', async () => {
  const property = fc.asyncProperty(instances, fc.jsonValue({ maxDepth: 1 }), async (all, unknown) => {
    const peer = (remoteAs) => ({
      bgpState: 'Idle',
      connectionsEstablished: 0,
      connectionsDropped: 0,
      remoteAs,
      unknown,
    });
    const vrfs = all.map(({ vrf, asn, peers }) => [
      vrf,
      { vrfId: 1, vrfName: vrf, ...Object.fromEntries(peers.map((each) => [each, peer(asn)])) },
    ]);
    expect(await bgpNeighbors(printing(JSON.stringify(Object.fromEntries(vrfs))))).toMatchObject(
      E.right(all.flatMap(({ vrf, asn, peers }) => peers.map((each) => ({ vrf, peer: each, remoteAsn: asn })))),
    );
  });
  await fc.assert(property, seeded);
});

test('output of another shape, or cut short, is a failure that names the command', async () => {
  const readers = [
    bgpNeighbors,
    bfdPeers,
    evpnVnis,
    observeLinks,
    (run) => ribRoutes(run, 'IPv4', 'all'),
    (run) => observeRoutes(run, []),
  ];
  const property = fc.asyncProperty(fc.json({ maxDepth: 3 }), fc.nat(2), async (json, cut) => {
    for (const read of readers) {
      const answer = await read(printing(json.slice(0, json.length - cut)));
      expect(E.isLeft(answer) ? /^(vtysh|ip) /.test(answer.left) : Array.isArray(answer.right)).toBe(true);
    }
  });
  await fc.assert(property, seeded);
});
