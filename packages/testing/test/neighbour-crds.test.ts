import { expect, test } from '@jest/globals';
import { crdOf, isRecord, qualifiedName, type Kind } from '@keelson/api';
import * as cdi from '@keelson/api/cdi';
import * as certManager from '@keelson/api/cert-manager';
import * as kubeOvn from '@keelson/api/kube-ovn';
import * as kubevirt from '@keelson/api/kubevirt';
import * as multus from '@keelson/api/multus';
import * as vpa from '@keelson/api/vpa';
import { ControlPlane } from '../src/index.ts';

const kinds = [cdi, certManager, kubeOvn, kubevirt, multus, vpa]
  .flatMap((neighbour): unknown[] => Object.values(neighbour))
  .filter((value): value is Kind => isRecord(value) && value['definition'] !== undefined);

// With UPSTREAM_CRDS set, no other test installs the CRDs that a plain clone depends on.
test('the API server accepts the CRD that we generate for each kind of a neighbour', async () => {
  const plane = await ControlPlane.start();
  try {
    const list = { apiVersion: 'v1', kind: 'List', items: kinds.map(crdOf) };
    const created = await plane.kubectl(['create', '--filename=-', '--output=name'], JSON.stringify(list));
    expect(kinds.map(qualifiedName)).toContain('VerticalPodAutoscaler.autoscaling.k8s.io');
    expect(created.trim().split('\n')).toHaveLength(kinds.length);
  } finally {
    await plane.stop();
  }
});
