import { expect, test } from '@jest/globals';
import { conditionOf } from '@keelson/api';
import * as ovn from '@keelson/api/kube-ovn';
import { NetworkAttachmentDefinition } from '@keelson/api/multus';
import { Subnet, VPC } from '@keelson/api/network';
import type { World } from '../world.ts';

export function subnetCases(world: World) {
  test('a Subnet may come before its VPC, and input as people type it gives the clean form', async () => {
    const tenant = await world.tenant('typed');
    await tenant.apply(Subnet, 'web', {
      vpcRef: 'main',
      cidrBlock: 'FD00:10::5/64 , 10.0.0.77/24',
      protocol: 'dual',
      gateway: '10.0.0.254',
      excludeIPs: ['10.0.0.9 .. 10.0.0.20', '10.0.0.100', '10.0.0.16/29'],
      provider: 'back.typed.ovn',
      enableDHCP: true,
      natOutgoing: true,
    });
    await tenant.reason(Subnet, 'web', 'VPCNotFound');
    await tenant.apply(VPC, 'main', {});
    const subnet = await tenant.ready(Subnet, 'web');

    expect((await tenant.child(ovn.Subnet, Subnet, 'web')).spec).toMatchObject({
      vpc: 'typed-main',
      cidrBlock: '10.0.0.0/24,fd00:10::/64',
      protocol: 'Dual',
      gateway: '10.0.0.254,fd00:10::1',
      excludeIps: ['10.0.0.100', '10.0.0.254', '10.0.0.9..10.0.0.23', 'fd00:10::1'],
      provider: 'back.typed.ovn',
      enableDHCP: true,
    });
    expect(conditionOf(subnet, 'SettingsEffective')?.message).toContain('spec.natOutgoing');
    await tenant.holdAddress('typed-web', '10.0.0.2');
    const { status } = await tenant.until(Subnet, 'web', (live) => live.status?.usedIPs === 1);
    expect(status).toMatchObject({ availableIPs: 236, vpcRealName: 'typed-main' });

    const vast = await tenant.provision(Subnet, 'vast', { vpcRef: 'main', cidrBlock: 'fd00:20::/48' });
    expect(vast.status?.availableIPs).toBe(Number.MAX_SAFE_INTEGER);
  });

  test('what would crash Kube-OVN is refused at apply, and never reaches it even with the webhook down', async () => {
    const tenant = await world.tenant();
    await tenant.network();
    const descending = { vpcRef: 'main', cidrBlock: '192.168.0.0/24', excludeIPs: ['192.168.0.10..192.168.0.9'] };
    await expect(tenant.apply(Subnet, 'bad', descending)).rejects.toThrow(/spec.excludeIPs\[0\].*descends/);

    const before = await tenant.children(ovn.Subnet);
    await world.restart(async () => {
      for (const [cidrBlock, cause] of [
        ['10.0.0.0/33', 'from 0 to 32'],
        ['010.0.0.0/24', 'leading zero'],
        ['10.1/16', 'four numbers'],
      ] as const) {
        await expect(tenant.apply(Subnet, 'bad', { vpcRef: 'main', cidrBlock })).rejects.toThrow(cause);
      }
      await Promise.all([tenant.apply(Subnet, 'bad', descending), tenant.apply(Subnet, 'web', descending)]);
    });
    for (const name of ['bad', 'web']) expect(await tenant.reason(Subnet, name, 'InvalidSpec')).toContain('descends');
    expect(await tenant.children(ovn.Subnet)).toEqual(before);
    await tenant.remove(Subnet, 'web');
  });

  test('an overlap fails the newcomer, by creation or by edit, and leaves the other untouched', async () => {
    const tenant = await world.tenant();
    await tenant.network('10.0.0.0/20');
    await tenant.provision(Subnet, 'db', { vpcRef: 'main', cidrBlock: '10.1.0.0/24' });
    const before = await tenant.children(ovn.Subnet);

    await tenant.apply(Subnet, 'a-newer', { vpcRef: 'main', cidrBlock: '10.0.3.0/28' });
    expect(await tenant.reason(Subnet, 'a-newer', 'CIDROverlap')).toContain('10.0.0.0/20 of Subnet web');
    await tenant.apply(Subnet, 'web', { vpcRef: 'main', cidrBlock: '10.0.0.0/8' });
    await tenant.reason(Subnet, 'web', 'CIDROverlap');
    expect(await tenant.children(ovn.Subnet)).toEqual(before);

    await tenant.apply(VPC, 'other', {});
    await tenant.provision(Subnet, 'elsewhere', { vpcRef: 'other', cidrBlock: '10.0.0.0/20' });
    await tenant.remove(Subnet, 'web');
    await tenant.ready(Subnet, 'a-newer');
  });

  test('addresses in use hold back a renumbering and a deletion, and the status says so', async () => {
    const tenant = await world.tenant('busy');
    await tenant.network();
    const release = await tenant.holdAddress('busy-web', '10.0.0.2');
    await tenant.until(Subnet, 'web', ({ status }) => status?.usedIPs === 1);
    await tenant.apply(Subnet, 'web', { vpcRef: 'main', cidrBlock: '10.5.0.0/24' });
    await tenant.reason(Subnet, 'web', 'SubnetInUse');
    await tenant.provision(Subnet, 'web', { vpcRef: 'main', cidrBlock: '10.0.0.0/16' });

    await tenant.delete(VPC, 'main');
    expect(await tenant.reason(Subnet, 'web', 'WaitingForChildren')).toContain('addresses in use: 1');
    expect(await tenant.reason(VPC, 'main', 'WaitingForDependents')).toContain('Subnet web');
    await release();
    await tenant.gone(VPC, 'main');
    expect(await tenant.leftovers()).toEqual([]);
  });

  test('a namespace has one default subnet, and can hand the role on', async () => {
    const tenant = await world.tenant();
    await tenant.apply(VPC, 'main', {});
    await tenant.provision(Subnet, 'old', { vpcRef: 'main', cidrBlock: '10.0.0.0/24', namespaceDefault: true });
    await tenant.apply(Subnet, 'new', { vpcRef: 'main', cidrBlock: '10.1.0.0/24', namespaceDefault: true });
    await tenant.reason(Subnet, 'new', 'NamespaceDefaultTaken');

    await tenant.provision(Subnet, 'old', { vpcRef: 'main', cidrBlock: '10.0.0.0/24' });
    await tenant.ready(Subnet, 'new');
    await tenant.child(NetworkAttachmentDefinition, Subnet, 'new');
    expect((await tenant.children(ovn.Subnet)).map(({ spec }) => spec.namespaces)).toEqual([[tenant.namespace], []]);
  });
}
