import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { isDeleting, ownerIdOf, type Body, type Kind, type KubeObject } from '@keelson/api';
import * as ovn from '@keelson/api/kube-ovn';
import { EIp, ElasticIP, FIp, NATGateway, SecurityGroup, Subnet, UnderlaySubnet, VPC } from '@keelson/api/network';
import { ControlPlane, eventually, installChart, runStandIn } from '@keelson/testing';
import { createExternalNetworks, kubeOvn, kubeOvnKinds } from '@keelson/testing/kube-ovn';
import * as fc from 'fast-check';
import { action, essenceOf, expectedChildren, referencesIn, TENANTS, wishes } from './model.ts';
import { Tenant, World } from './world.ts';

const SEED = Number(process.env['SEED'] ?? 20260131);
const ROUNDS = Number(process.env['ROUNDS'] ?? 4);

// These tests follow one cluster as Kube-OVN arrives: first no CRDs, then no controller, then both.
const world = new World();
beforeAll(async () => {
  world.plane = await ControlPlane.start();
  world.chart = await installChart(world.plane, 'network', { webhooks: false });
  world.operator = await world.chart.start();
});
afterAll(() => world.plane.stop());

const apply = (kind: Kind, metadata: object, spec: object) =>
  world.plane.client.apply({ kind, body: { metadata, spec } as Body });

test('without Kube-OVN every kind says what it lacks, and can still be deleted', async () => {
  const tenant = await world.tenant();
  const all = TENANTS.slice(0, 1).flatMap((names) => wishes(names, [true, true]));
  await Promise.all(all.map(({ kind, name, spec }) => apply(kind, tenant.at(name), spec)));
  for (const { kind, name } of all) expect(await tenant.reason(kind, name, 'KindNotInstalled')).toContain('kubeovn.io');
  await Promise.all(all.map(({ kind, name }) => tenant.remove(kind, name)));
});

test('once the CRDs arrive a new VPC costs three writes, and wakes no other', async () => {
  const tenant = await world.tenant();
  await tenant.apply(VPC, 'early', {});
  await world.plane.installKinds(kubeOvnKinds);
  await tenant.reason(VPC, 'early', 'WaitingForKubeOVN');
  await eventually(async () => {
    const name = `vpc-${world.operator.proxy.requests.length}`;
    await world.operator.idle();
    const passes = () => world.operator.metric('controller_runtime_reconcile_total');
    const [since, before] = [world.operator.proxy.requests.length, await passes()];
    await tenant.apply(VPC, name, {});
    await tenant.reason(VPC, name, 'WaitingForKubeOVN');
    await world.operator.idle();
    expect(world.operator.proxy.writes(since)).toHaveLength(3);
    // Repeated only because a kind that is noticed late wakes everything once.
    expect((await passes()) - before).toBe(1);
  });
});

async function expectConverged() {
  const { client } = world.plane;
  const list = async <T extends KubeObject>(kind: Kind<T>, namespace: string) => {
    const found = await client.list(kind, { namespace });
    expect(found.filter(isDeleting)).toEqual([]);
    return found;
  };
  const everything = (await Promise.all(kubeOvnKinds.map((kind) => client.list(kind)))).flat();
  expect(everything.filter(isDeleting)).toEqual([]);
  let underlays = 0;

  for (const tenant of TENANTS) {
    const { namespace } = tenant;
    const stored = {
      vpcs: await list(VPC, namespace),
      subnets: await list(Subnet, namespace),
      groups: await list(SecurityGroup, namespace),
      gateways: await list(NATGateway, namespace),
      elasticIps: await list(ElasticIP, namespace),
      eips: await list(EIp, namespace),
      fips: await list(FIp, namespace),
      underlays: await list(UnderlaySubnet, namespace),
    };
    underlays += stored.underlays.length;
    const children = everything.filter((child) => ownerIdOf(child)?.split('/')[1] === namespace);
    const found = children.map((child) => `${child.kind} of ${ownerIdOf(child)?.split('/')[2]}: ${essenceOf(child)}`);
    expect({ namespace, children: found.sort() }).toEqual({ namespace, children: expectedChildren(tenant, stored) });

    const own = new Set(children.map(({ kind, metadata }) => `${kind} ${metadata.name}`));
    expect(
      children.flatMap((child) => referencesIn('spec' in child && child.spec)).filter((name) => !own.has(name)),
    ).toEqual([]);
  }
  expect(everything.filter(({ kind }) => kind === ovn.ProviderNetwork.kind)).toHaveLength(Math.min(1, underlays));
}

test('random creates, edits, deletes and restarts end in exactly the planned children, within each tenant, at rest', async () => {
  const { plane } = world;
  await createExternalNetworks(plane.client);
  runStandIn(plane, kubeOvn);
  await Promise.all(TENANTS.map(({ namespace }) => plane.namespace(namespace)));
  const actions = fc.array(action, { minLength: 25, maxLength: 40 });
  const play = async (steps: typeof actions extends fc.Arbitrary<infer Steps> ? Steps : never) => {
    for (const { verb, kind, name, namespace, spec } of steps) {
      await (verb === 'apply'
        ? apply(kind, { name, namespace }, spec)
        : plane.client.delete(kind, { name, namespace }));
    }
  };

  // Each round starts from where the last one ended, so a failure is replayed by its seed and cannot be shrunk.
  await fc.assert(
    fc.asyncProperty(actions, actions, actions, async (before, whileDown, after) => {
      await play(before);
      await world.restart(() => play(whileDown.slice(0, 10)));
      await play(after);
      await eventually(async () => {
        await world.operator.idle();
        await expectConverged();
      });
      // The stand-in may still be reporting progress, which the operator rightly mirrors.
      await eventually(async () => expect(await world.operator.writesAtRest()).toEqual([]));
      await expectConverged();
    }),
    { seed: SEED, numRuns: ROUNDS, endOnFailure: true, unbiased: true },
  );

  const everyWish = TENANTS.flatMap((tenant) =>
    wishes(tenant, []).map((wish) => ({ ...wish, namespace: tenant.namespace })),
  );
  await Promise.all(everyWish.map(({ kind, name, namespace }) => new Tenant(plane, namespace).remove(kind, name)));
  await expectConverged();
});

test('a restarted operator with few objects idles under 120 MiB', async () => {
  await world.restart();
  await world.operator.idle();
  const residentMiB = await world.operator.residentMiB();
  expect(residentMiB).toBeLessThan(120);
});
