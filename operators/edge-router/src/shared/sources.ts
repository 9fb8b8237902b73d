// Neighbours' objects, without the counters that change with every pod.
import * as kubeOvn from '@keelson/api/kube-ovn';
import { Subnet, UnderlaySubnet } from '@keelson/api/network';
import { watched } from '@keelson/reconcile-kit';

const NO_COUNTS = { availableIPs: 0, usedIPs: 0 };

export const wrapperSubnets = watched(Subnet, {
  trim: ({ status, ...subnet }) => ({ ...subnet, status: status && { realName: status.realName, ...NO_COUNTS } }),
});

export const underlaySubnets = watched(UnderlaySubnet, {
  trim: ({ status, ...underlay }) => ({
    ...underlay,
    status: status && { subnetName: status.subnetName, ...NO_COUNTS },
  }),
});

export const ovnSubnets = watched(kubeOvn.Subnet, {
  trim: (subnet) => ({
    ...subnet,
    status: { conditions: subnet.status?.conditions?.map(({ type, status, message }) => ({ type, status, message })) },
  }),
});
