import { EIp, FIp, Subnet, VPC } from '@keelson/api/network';
import { waitForGone, waitForReady } from '@keelson/testing';
import type { FaultScenario } from '@keelson/testing/faults';
import { operator } from '../src/operator.ts';
import { installKubeOvn, Tenant } from './world.ts';

const OBJECTS = [
  [VPC, 'main'],
  [Subnet, 'web'],
  [EIp, 'public'],
  [FIp, 'web'],
] as const;

export const scenario: FaultScenario = {
  operator,
  specimen: (metadata) => VPC.draft({ metadata, spec: {} }),
  prepare: installKubeOvn,
  async create(plane, namespace, patience) {
    const tenant = new Tenant(plane, namespace);
    await tenant.apply(VPC, 'main', {});
    await tenant.apply(Subnet, 'web', { vpcRef: 'main', cidrBlock: '10.0.0.0/24' });
    await tenant.apply(EIp, 'public', {});
    await tenant.apply(FIp, 'web', { eip: 'public', ipAddress: '10.0.0.5' });
    for (const [kind, name] of OBJECTS) await waitForReady(plane.client, kind, { name, namespace }, patience);
  },
  async remove({ client }, namespace, patience) {
    for (const [kind, name] of OBJECTS) await client.delete(kind, { name, namespace });
    for (const [kind, name] of OBJECTS) await waitForGone(client, kind, { name, namespace }, patience);
  },
};
