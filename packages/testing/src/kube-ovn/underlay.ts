import * as ovn from '@keelson/api/kube-ovn';
import { allOf, controller, index } from '@keelson/reconcile-kit';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { silentUnless } from './conduct.ts';

const VLANS_BY_PROVIDER = index(ovn.Vlan, ({ spec }) => [spec.provider ?? '']);
const NETWORKS_BY_NIC = index(ovn.ProviderNetwork, ({ spec }) => [spec.defaultInterface ?? '']);

/** Kube-OVN enters a Vlan in its network's status when the Vlan changes, and not when the entry goes missing. */
const entered = new WeakSet<ovn.Vlan>();

export const providerNetworkController = controller(ovn.ProviderNetwork, {
  status: 'fields',
  reads: [ovn.Vlan],
  reconcile: ({ metadata: { name }, spec, status }, ctx) =>
    pipe(
      silentUnless(name.length <= 12 && name !== 'int'),
      TE.flatMap(() =>
        allOf([ctx.lookup(VLANS_BY_PROVIDER, name), ctx.lookup(NETWORKS_BY_NIC, spec.defaultInterface ?? '')]),
      ),
      TE.map(([vlans, onNic]) => {
        // A NIC joins one bridge only.
        const ready = onNic.length === 1;
        const known = vlans.filter((vlan) => !entered.has(vlan) || status?.vlans?.includes(vlan.metadata.name));
        for (const vlan of vlans) entered.add(vlan);
        ctx.setStatus({
          ready,
          readyNodes: ready ? ['stand-in'] : [],
          vlans: (status?.vlans ? known : vlans).map(({ metadata }) => metadata.name),
        });
      }),
    ),
});

export const vlanController = controller(ovn.Vlan, {
  status: 'fields',
  reconcile: ({ spec }, ctx) =>
    pipe(
      ctx.lookup(VLANS_BY_PROVIDER, spec.provider ?? ''),
      TE.map((vlans) =>
        ctx.setStatus({ conflict: vlans.filter((other) => spec.id && other.spec.id === spec.id).length > 1 }),
      ),
    ),
});
