import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect } from '@jest/globals';
import { ConfigMap } from '@keelson/api/core';
import { ATTACH_LABEL, AZEdgeRouter, EVPNPolicy, EVPNRouteReflector, VNI_LABEL } from '@keelson/api/edge-router';
import * as ovn from '@keelson/api/kube-ovn';
import { upstreamManifests, waitFor, waitForReady } from '@keelson/testing';
import { parseAllDocuments } from 'yaml';
import { labTest, waitUntil } from '../src/harness/index.ts';
import { repoRoot } from '../src/paths.ts';
import { bfdPeersUp, installedIn, learnedBy, plainFrr, sessionHistory } from './edge-router/neighbours.ts';
import { ask, keepPinging, pingsSeen, serve } from './edge-router/probe.ts';
import { NAMESPACE, PATIENT_BFD, Site, ZONE_LABEL } from './edge-router/site.ts';

// Two zones, each with a router. Both tenants have 10.0.1.0/24 in zone a and 10.0.2.0/24 in zone b.
const [ROUTER_A, ROUTER_B] = ['az-edge-router-region-a', 'az-edge-router-region-b'];
const [IN_A, IN_B, INTERNET, ANYCAST] = ['10.0.1.5', '10.0.2.5', '198.51.100.7', '172.25.0.10'];
const ASN = 65250;

let site, reflector, routerA, routerB, upstream, redA, redB, blueA, blueB, servicesA, servicesB;

const answers = (answer, ...question) =>
  waitUntil(`the answer is "${answer}"`, async () => expect(await ask(...question)).toBe(answer));

const createVpc = (name, vni, subnets) =>
  site.vpc(name, subnets, { labels: { [ATTACH_LABEL]: 'true', [VNI_LABEL]: String(vni) } });

function createRouter(name, zone, cidr, more = {}) {
  const spec = {
    zone,
    asn: ASN,
    replicaCount: 1,
    dynamicTransitNICs: true,
    managementSubnet: 'management',
    vlan: { name: 'uplink' },
    vlanGateway: '10.200.0.254',
    transitSubnet: { subnetName: `transit-${zone}`, cidr },
    vpcs: {
      autoDiscovery: true,
      labelSelector: { matchLabels: { [ATTACH_LABEL]: 'true' } },
      subnetLabelSelector: { matchLabels: { [ZONE_LABEL]: zone } },
    },
    ...more,
  };
  return site.client.create(AZEdgeRouter.draft({ metadata: { name, namespace: NAMESPACE }, spec }));
}

beforeAll(async () => {
  site = await Site.start();
  await site.network('management', '10.60.10.0/24', '10.60.10.1');
  await site.network('uplink', '10.200.0.0/24', '10.200.0.254');
  await createVpc('tenant-a', 200, { a: '10.0.1.0/24', b: '10.0.2.0/24' });
  await createVpc('tenant-b', 300, { a: '10.0.1.0/24', b: '10.0.2.0/24' });
  const spec = {
    asn: ASN,
    ips: ['10.60.10.10'],
    subnet: 'management',
    azEdgeRouterSelector: {},
    peerListenRanges: ['10.60.10.0/24'],
  };
  await site.client.create(EVPNRouteReflector.draft({ metadata: { name: 'reflector', namespace: NAMESPACE }, spec }));
  await createRouter(ROUTER_A, 'a', '172.31.1.0/24', {
    bgpPeers: [{ ip: '10.200.0.254', asn: 65010 }],
    internalPeers: { enabled: true, acceptPrefixes: ['172.25.0.0/24'], bfd: true },
    bfd: { ...PATIENT_BFD, external: { enabled: true } },
  });
  await createRouter(ROUTER_B, 'b', '172.31.2.0/24');

  redA = await site.tenant('red-a', ROUTER_A, 'tenant-a', [IN_A, ANYCAST]);
  redB = await site.tenant('red-b', ROUTER_B, 'tenant-a', [IN_B]);
  blueA = await site.tenant('blue-a', ROUTER_A, 'tenant-b', [IN_A]);
  blueB = await site.tenant('blue-b', ROUTER_B, 'tenant-b', [IN_B]);
  upstream = await site.guest.machine('upstream');
  await site.plug(upstream, 'eth0', 'uplink', '10.200.0.254/24');
  await upstream.sh(`ip address add ${INTERNET}/32 dev lo`);
  serve(upstream, INTERNET);
  for (const machine of [redB, blueB]) serve(machine, IN_B);

  await upstream.startFrr(
    plainFrr({ asn: 65010, routerId: '10.200.0.254', peers: { '10.200.0.1': ASN }, withBfd: ['10.200.0.1'] }),
  );
  reflector = await site.pod('reflector-0');
  routerA = await site.pod(`${ROUTER_A}-0`, { eth0: '10.60.10.21', net1: '10.200.0.1' });
  routerB = await site.pod(`${ROUTER_B}-0`, { eth0: '10.60.10.22', net1: '10.200.0.2' });
  for (const pod of [reflector, routerA, routerB]) await pod.ready();
});

afterAll(() => site?.stop());

labTest("two tenants with the same addresses each reach their own far side, and never the other's", async () => {
  await answers(`red-b ${IN_A} red-a`, redA, IN_A, IN_B);
  await answers(`blue-b ${IN_A} blue-a`, blueA, IN_A, IN_B);
  expect(await ask(redA, IN_A, IN_B, { protocol: 'tcp' })).toBe(`red-b ${IN_A} tcp`);

  await blueB.sh('ip address add 10.0.2.6/32 dev lo');
  const before = await pingsSeen(blueB);
  expect(await redA.pings('10.0.2.6', '-I', IN_A)).toBe(false);
  expect(await blueA.pings('10.0.2.6', '-I', IN_A)).toBe(true);
  expect(await pingsSeen(blueB)).toBe(before + 1);
});

labTest('identical flows of two tenants share the uplink, and each gets its own replies', async () => {
  for (const machine of [redA, blueA, redA, blueA]) {
    expect(await ask(machine, IN_A, INTERNET, { sourcePort: 40000 })).toBe(`upstream 10.200.0.1 ${machine.name}`);
  }
  expect(await ask(blueA, IN_A, INTERNET, { protocol: 'tcp' })).toBe('upstream 10.200.0.1 tcp');
});

labTest('a tenant reaches neither the management network nor the routers, and cannot send VXLAN', async () => {
  const before = await pingsSeen(routerA.machine);
  for (const address of ['10.60.10.21', '10.60.10.10']) expect(await redA.pings(address, '-I', IN_A)).toBe(false);
  expect(await pingsSeen(routerA.machine)).toBe(before);
  expect(await pingsSeen(reflector.machine)).toBe(0);

  for (const port of [4788, 4789]) serve(upstream, INTERNET, port);
  await answers('upstream 10.200.0.1 red-a', redA, IN_A, INTERNET, { port: 4788 });
  await answers(`upstream ${INTERNET} upstream`, upstream, INTERNET, INTERNET, { port: 4789 });
  expect(await ask(redA, IN_A, INTERNET, { port: 4789 })).toBeUndefined();
});

labTest("bgpPeers learn a speaker's prefix and no subnet, and reach it through the uplink", async () => {
  const { transitIPPool } = await site.resolved(ROUTER_A, 'tenant-a');
  const peerLines = [`update-source ${IN_A}`, 'ebgp-multihop 2'];
  await redA.startFrr(
    plainFrr({
      asn: 65100,
      routerId: IN_A,
      peers: { [transitIPPool[0]]: ASN },
      announce: [`${ANYCAST}/32`],
      peerLines,
    }),
  );
  serve(redA, ANYCAST);
  await waitUntil('the prefix is upstream', async () =>
    expect(await learnedBy(upstream)).toEqual({ [`${ANYCAST}/32`]: ['10.200.0.1'] }),
  );
  // FRR 10.3 does not connect while multihop BFD is down, and the router starts BFD only with a connected speaker.
  await redA.sh(`vtysh -c configure -c 'router bgp' -c 'neighbor ${transitIPPool[0]} bfd profile patient'`);
  await answers(`red-a ${INTERNET} tcp`, upstream, INTERNET, ANYCAST, { protocol: 'tcp' });
  expect(await installedIn(routerB.machine, 'vrf-tenant-a')).toEqual(['10.0.1.0/24']);
});

let history, pings;
const histories = async () => [await sessionHistory(routerA.machine), await sessionHistory(routerB.machine)];

async function expectNothingDropped() {
  const sofar = pings.answered();
  await waitUntil('more pings are answered', () => pings.answered() > sofar + 4);
  expect(await pings.stop()).toEqual([]);
  expect(await histories()).toEqual(history);
}

labTest('adding a third VPC, which sorts first, drops no session and no ping', async () => {
  await waitUntil('BFD is up', async () => expect(await bfdPeersUp(routerA.machine)).toEqual([IN_A, '10.200.0.254']));
  history = await histories();
  expect(history[0].bgp.filter((line) => line.includes('Established'))).toHaveLength(3);
  pings = keepPinging(redA, IN_A, IN_B);

  await createVpc('shared-services', 100, { a: '10.100.1.0/24', b: '10.100.2.0/24' });
  for (const pod of [routerA, routerB]) await pod.syncNics(4);
  servicesA = await site.tenant('services-a', ROUTER_A, 'shared-services', ['10.100.1.5']);
  servicesB = await site.tenant('services-b', ROUTER_B, 'shared-services', ['10.100.2.5']);
  serve(servicesA, '10.100.1.5');
  serve(servicesB, '10.100.2.5');
  await answers('services-b 10.100.1.5 services-a', servicesA, '10.100.1.5', '10.100.2.5');
  for (const name of [ROUTER_A, ROUTER_B]) await site.router(name, ({ replicas }) => replicas[0].vpcs.length === 3);
  await expectNothingDropped();
});

/** The upstream project's policies where they are at hand, and otherwise our example, which has their shape. */
function sharedServicesPolicies() {
  const text =
    upstreamManifests('kubermatic').find(({ name }) => name.includes('shared-services'))?.text ??
    readFileSync(join(repoRoot, 'deploy/examples/edge-router/shared-services.yaml'), 'utf8');
  const [services, tenant] = parseAllDocuments(text).map((document) => document.toJS().spec);
  const policy = (name, spec) => {
    const targets = [ROUTER_A, ROUTER_B].map((router) => ({
      azEdgeRouterRef: { name: router, namespace: NAMESPACE, vpc: name },
    }));
    return EVPNPolicy.draft({ metadata: { name, namespace: 'network-admin' }, spec: { ...spec, targets } });
  };
  const withReturnImport = { ...services, importRTs: [...new Set([...services.importRTs, '65250:200'])] };
  return [policy('shared-services', withReturnImport), policy('tenant-a', tenant)];
}

labTest('shared-services policies pass packets across VNIs, on one router and between two, until deleted', async () => {
  expect(await ask(redA, IN_A, '10.100.1.5')).toBeUndefined();
  await site.plane.namespace('network-admin');
  const policies = await Promise.all(sharedServicesPolicies().map((draft) => site.client.create(draft)));
  for (const { metadata } of policies) await waitForReady(site.client, EVPNPolicy, metadata);

  await answers(`services-a ${IN_A} red-a`, redA, IN_A, '10.100.1.5');
  await answers(`services-b ${IN_A} red-a`, redA, IN_A, '10.100.2.5');
  await answers(`services-a ${IN_B} tcp`, redB, IN_B, '10.100.1.5', { protocol: 'tcp' });
  expect(await ask(servicesA, '10.100.1.5', IN_B)).toBe('red-b 10.100.1.5 services-a');
  for (const address of ['10.100.1.5', '10.100.2.5']) expect(await blueA.pings(address, '-I', IN_A)).toBe(false);
  expect([await pingsSeen(servicesA), await pingsSeen(servicesB)]).toEqual([0, 0]);

  for (const { metadata } of policies) await site.client.delete(EVPNPolicy, metadata);
  await waitUntil('the imports are gone', async () =>
    expect(await installedIn(routerA.machine, 'vrf-tenant-a')).toEqual(['10.0.2.0/24', ANYCAST]),
  );
  for (const address of ['10.100.1.5', '10.100.2.5']) expect(await ask(redA, IN_A, address)).toBeUndefined();
  await answers(`red-b ${IN_A} red-a`, redA, IN_A, IN_B);
});

labTest('removing the third VPC drops no session and no ping', async () => {
  pings = keepPinging(redA, IN_A, IN_B);
  await site.client.patch(ovn.Vpc, { name: 'shared-services' }, { metadata: { labels: { [ATTACH_LABEL]: null } } });
  for (const pod of [routerA, routerB]) await pod.syncNics(3);
  for (const name of [ROUTER_A, ROUTER_B]) {
    await site.router(name, ({ replicas: [report] }) => report.vpcs.length === 2 && report.problems.length === 0);
  }
  expect(await routerA.machine.sh('ip -brief link; ip rule; cat /etc/frr/frr.conf')).not.toMatch(
    /shared|vni100|lookup 1003/,
  );
  await expectNothingDropped();
});

labTest('a sidecar that restarts on an unchanged status changes nothing', async () => {
  await routerA.sidecar.stop();
  await routerA.startSidecar();
  await waitUntil('it has made a pass', () => routerA.log.includes('pass finished'));
  expect(new Set(routerA.log)).toEqual(new Set(['pass finished']));
  await waitForReady(site.client, AZEdgeRouter, { name: ROUTER_A, namespace: NAMESPACE });
});

labTest('the reflector takes a new listen range without dropping its routers', async () => {
  const before = await sessionHistory(reflector.machine);
  expect(before.bgp).toHaveLength(2);
  const spec = { peerListenRanges: ['10.60.10.0/24', '10.60.11.0/24'] };
  await site.client.patch(EVPNRouteReflector, { name: 'reflector', namespace: NAMESPACE }, { spec });
  await waitFor(site.client, ConfigMap, { name: 'reflector-frr', namespace: NAMESPACE }, ({ data }) =>
    data['frr-0.conf'].includes('10.60.11.0'),
  );
  await reflector.syncSettings();
  await waitUntil('FRR is reloaded', () => reflector.log.includes('FRR reloaded'));
  expect(await reflector.machine.sh(`vtysh -c 'show bgp peer-group ROUTERS'`)).toContain('10.60.11.0/24');
  expect(await sessionHistory(reflector.machine)).toEqual(before);
});
