import * as ovn from '@keelson/api/kube-ovn';
import { allOf, controller, index } from '@keelson/reconcile-kit';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { silentUnless } from './conduct.ts';

const VLANS_BY_PROVIDER = index(ovn.Vlan, ({ spec }) => [spec.provider ?? '']);
const NETWORKS_BY_NIC = index(ovn.ProviderNetwork, ({ spec }) => [spec.defaultInterface ?? '']);

export const providerNetworkController = controller(ovn.ProviderNetwork, {
  status: 'fields',
  reads: [ovn.Vlan],
  reconcile: ({ metadata: { name }, spec }, ctx) =>
    pipe(
      silentUnless(name.length <= 12 && name !== 'int'),
      TE.flatMap(() =>
        allOf([ctx.lookup(VLANS_BY_PROVIDER, name), ctx.lookup(NETWORKS_BY_NIC, spec.defaultInterface ?? '')]),
      ),
      TE.map(([vlans, onNic]) => {
        // A NIC joins one bridge only.
        const ready = onNic.length === 1;
        ctx.setStatus({
          ready,
          readyNodes: ready ? ['stand-in'] : [],
          vlans: vlans.map(({ metadata }) => metadata.name),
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
