import { expect, test } from '@jest/globals';
import * as ovn from '@keelson/api/kube-ovn';
import { NetworkAttachmentDefinition } from '@keelson/api/multus';
import { ACCEPT_UNDERLAYS_LABEL, PROJECT_LABEL, UnderlaySubnet } from '@keelson/api/network';
import { eventually } from '@keelson/testing';
import type { World } from '../world.ts';

export const UNDERLAY_GRANTS = [{ namespace: 'granted', interface: 'eth5', vlanIDs: [7] }];

const on = (defaultInterface: string, vlanID: number, rest = {}) => ({
  defaultInterface,
  vlanID,
  cidrBlock: `10.200.${vlanID}.0/24`,
  ...rest,
});

export function underlayCases(world: World) {
  const networksOn = async (nic: string) =>
    (await world.plane.client.list(ovn.ProviderNetwork)).filter(({ spec }) => spec.defaultInterface === nic);

  test("the gateway check is Kube-OVN's default until disableGatewayCheck is set, and again once it is removed", async () => {
    const tenant = await world.tenant();
    for (const disableGatewayCheck of [undefined, true, undefined]) {
      await tenant.provision(UnderlaySubnet, 'san', on('san0', 90, { disableGatewayCheck }));
      expect((await tenant.child(ovn.Subnet, UnderlaySubnet, 'san')).spec.disableGatewayCheck).toBe(
        disableGatewayCheck,
      );
    }
  });

  test("a Vlan that Kube-OVN's late handling of a deletion has struck off is listed again", async () => {
    const { client } = world.plane;
    const tenant = await world.tenant();
    await tenant.provision(UnderlaySubnet, 'reused', on('reused0', 91));
    await client.patch(ovn.ProviderNetwork, { name: 'reused0' }, { status: { vlans: [] } }, { subresource: 'status' });
    await eventually(async () => {
      const { metadata } = await client.get(ovn.Vlan, { name: 'reused0-v91' });
      expect(metadata.annotations).toHaveProperty(['network.keelson.dev/reminded-at']);
      expect(await networksOn('reused0')).toMatchObject([{ status: { vlans: ['reused0-v91'] } }]);
    });
    await tenant.provision(UnderlaySubnet, 'reused', on('reused0', 91));
  });

  test('underlays on one NIC share a ProviderNetwork until the last goes, and come and go in order', async () => {
    const [one, two] = [await world.tenant('vlan-one'), await world.tenant()];
    const since = world.operator.proxy.requests.length;
    const [first] = await Promise.all([
      one.provision(UnderlaySubnet, 'ext', on('bond0', 10)),
      two.provision(UnderlaySubnet, 'ext', on('bond0', 20)),
    ]);
    expect(first.status).toMatchObject({
      providerNetworkName: 'bond0',
      vlanName: 'bond0-v10',
      subnetName: 'usn-vlan-one-ext',
      availableIPs: 253,
    });
    expect(await networksOn('bond0')).toMatchObject([{ status: { vlans: ['bond0-v10', 'bond0-v20'] } }]);
    const { spec } = await one.until(NetworkAttachmentDefinition, 'usn-vlan-one-ext');
    expect((await one.child(ovn.Subnet, UnderlaySubnet, 'ext')).spec).toMatchObject({
      vlan: 'bond0-v10',
      provider: JSON.parse(spec.config ?? '').provider,
    });

    await two.apply(UnderlaySubnet, 'intruder', on('bond0', 10));
    await two.reason(UnderlaySubnet, 'intruder', 'VlanTaken');
    await two.remove(UnderlaySubnet, 'intruder');
    await two.remove(UnderlaySubnet, 'ext');
    expect(await networksOn('bond0')).toHaveLength(1);
    await one.remove(UnderlaySubnet, 'ext');
    expect(await networksOn('bond0')).toEqual([]);

    const writes = world.operator.proxy
      .writes(since)
      .filter((write) => /\/(bond0|bond0-v10|usn-vlan-one-ext)(\?|$)/.test(write));
    const kinds = ['provider-networks', 'vlans', 'subnets', 'network-attachment-definitions'];
    expect([...new Set(writes.map((write) => `${write.split(' ')[0]} ${write.split('/').at(-2)}`))]).toEqual([
      ...kinds.map((kind) => `PATCH ${kind}`),
      ...kinds.toReversed().map((kind) => `DELETE ${kind}`),
    ]);
  });

  test('a shared ProviderNetwork changes only when all its underlays agree', async () => {
    const tenant = await world.tenant();
    const nic = 'enp129s0f0np0.1';
    await Promise.all([
      tenant.provision(UnderlaySubnet, 'a', on(nic, 1)),
      tenant.provision(UnderlaySubnet, 'b', on(nic, 2)),
    ]);
    const edit = {
      nodeSelector: { matchLabels: { rack: 'a' } },
      customInterfaces: [{ interface: 'eth9', nodes: ['n1'] }],
    };
    await tenant.apply(UnderlaySubnet, 'a', on(nic, 1, edit));
    await tenant.reason(UnderlaySubnet, 'a', 'ProviderNetworkConflict');
    expect((await networksOn(nic))[0]?.spec.nodeSelector).toBeUndefined();

    await tenant.provision(UnderlaySubnet, 'b', on(nic, 2, edit));
    await tenant.ready(UnderlaySubnet, 'a');
    expect(await networksOn(nic)).toMatchObject([{ spec: edit }]);
    await tenant.apply(UnderlaySubnet, 'c', on('eth9', 3));
    expect(await tenant.reason(UnderlaySubnet, 'c', 'ProviderNetworkConflict')).toContain('node n1');
  });

  test("an administrator's ProviderNetwork is used, and neither changed nor removed", async () => {
    const tenant = await world.tenant();
    const theirs = await world.plane.client.create(
      ovn.ProviderNetwork.draft({ metadata: { name: 'uplink' }, spec: { defaultInterface: 'eth4' } }),
    );
    await world.operator.idle();
    expect((await tenant.provision(UnderlaySubnet, 'a', on('eth4', 4))).status?.vlanName).toBe('uplink-v4');
    await tenant.remove(UnderlaySubnet, 'a');
    const [after] = await networksOn('eth4');
    expect([after?.spec, after?.metadata.uid, after?.metadata.labels]).toEqual([
      theirs.spec,
      theirs.metadata.uid,
      undefined,
    ]);
  });

  test('a Project needs a grant for the NIC and the VLAN', async () => {
    const project = await world.tenant('granted', { [PROJECT_LABEL]: 'granted' });
    const custom = { customInterfaces: [{ interface: 'eth0', nodes: ['n1'] }] };
    for (const [name, spec] of Object.entries({
      nic: on('eth0', 7),
      vlan: on('eth5', 8),
      custom: on('eth5', 7, custom),
    })) {
      await project.apply(UnderlaySubnet, name, spec);
      await project.reason(UnderlaySubnet, name, 'UnderlayNotGranted');
    }
    expect([...(await networksOn('eth0')), ...(await networksOn('eth5'))]).toEqual([]);
    await project.provision(UnderlaySubnet, 'fine', on('eth5', 7));
  });

  test('another namespace is bound only for as long as it consents', async () => {
    const [owner, guest] = [await world.tenant(), await world.tenant()];
    const bound = async () => (await owner.child(ovn.Subnet, UnderlaySubnet, 'lan')).spec.namespaces;
    await owner.apply(UnderlaySubnet, 'lan', on('eth6', 6, { namespaces: [owner.namespace, guest.namespace] }));
    await owner.reason(UnderlaySubnet, 'lan', 'NamespaceNotConsenting');
    expect(await bound()).toEqual([owner.namespace]);

    await world.tenant(guest.namespace, { [ACCEPT_UNDERLAYS_LABEL]: owner.namespace });
    await owner.ready(UnderlaySubnet, 'lan');
    expect(await bound()).toEqual([owner.namespace, guest.namespace]);
    await world.tenant(guest.namespace);
    await owner.reason(UnderlaySubnet, 'lan', 'NamespaceNotConsenting');
    expect(await bound()).toEqual([owner.namespace]);
  });
}
