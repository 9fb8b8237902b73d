import { ConfigMap } from '@keelson/api/core';
import { OVNCentral } from '@keelson/api/ovn';
import { runStandIn, waitForGone } from '@keelson/testing';
import { certManager, certManagerKinds, createCaIssuer } from '@keelson/testing/cert-manager';
import type { FaultScenario } from '@keelson/testing/faults';
import { operator } from '../src/operator.ts';
import { bringUp, centralDraft } from './workloads.ts';

const single = { replicas: 1 };

export const scenario: FaultScenario = {
  operator,
  specimen: (metadata) => centralDraft(metadata, { northbound: single, southbound: single }),
  prepare: async (plane) => {
    await plane.installKinds(certManagerKinds);
    await createCaIssuer(plane.client, { name: 'ovn-ca' });
    runStandIn(plane, certManager);
  },
  create: async ({ client }, namespace, patience) => {
    await client.create(centralDraft({ name: 'ovn', namespace }, { northbound: single, southbound: single }));
    await bringUp(client, { name: 'ovn', namespace }, client, patience);
  },
  remove: async ({ client }, namespace, patience) => {
    await client.delete(OVNCentral, { name: 'ovn', namespace });
    await waitForGone(client, OVNCentral, { name: 'ovn', namespace }, patience);
  },
  // Keys and cluster IPs are new in each run, and most children hold one.
  essence: (child, usual) =>
    child.kind === ConfigMap.kind || child.kind === 'StatefulSet' ? usual : child.metadata.name,
};
