import { isDeleting, ownerId, ownerIdOf, ownerOf, qualifiedName } from '@keelson/api';
import * as kubeOvn from '@keelson/api/kube-ovn';
import { UnderlaySubnet } from '@keelson/api/network';
import {
  allOf,
  CHILD_TERMINATING,
  failWith,
  index,
  invalid,
  NAME_TAKEN,
  nothingToDo,
  unless,
  waiting,
  type Context,
  type Failure,
  type Step,
} from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { waitingForKubeOvn } from '../shared/readiness.ts';
import { contestedNode, isSameUplink, planProviderNetwork, planVlan, providerNetworkNames } from './plan.ts';

const POOL = 'uplinks';
const CONFLICT = 'ProviderNetworkConflict';

const vlansByProvider = index(kubeOvn.Vlan, ({ spec }) => [spec.provider ?? '']);
const vlansByTag = index(kubeOvn.Vlan, ({ spec }) => [`${spec.provider} ${spec.id ?? 0}`]);

type Ctx = Context<UnderlaySubnet>;

export interface Attached {
  readonly network: kubeOvn.ProviderNetwork;
  readonly vlan: kubeOvn.Vlan;
}

const isOurs = (network: kubeOvn.ProviderNetwork): boolean => ownerIdOf(network) === qualifiedName(UnderlaySubnet);

/** A NIC joins one bridge only, so all underlays on it share one ProviderNetwork, even one that an administrator made. */
export function attachVlan(ctx: Ctx, underlay: UnderlaySubnet): Step<Attached> {
  return ctx.exclusively(POOL, () =>
    pipe(
      ctx.list(kubeOvn.ProviderNetwork),
      TE.flatMap((networks) => providerNetworkFor(ctx, underlay, networks)),
      TE.bindTo('network'),
      TE.tap(({ network }) => requireFreeTag(ctx, underlay, network)),
      TE.bind('vlan', ({ network }) => ctx.children.apply(planVlan(network.metadata.name, underlay.spec.vlanID))),
    ),
  );
}

function providerNetworkFor(
  ctx: Ctx,
  underlay: UnderlaySubnet,
  networks: readonly kubeOvn.ProviderNetwork[],
): Step<kubeOvn.ProviderNetwork> {
  const { spec } = underlay;
  const live = networks.find((network) => network.spec.defaultInterface === spec.defaultInterface);
  if (live && isDeleting(live))
    return TE.left(waiting(CHILD_TERMINATING, `waiting for the old ProviderNetwork ${live.metadata.name} to go`));
  if (live && isSameUplink(live.spec, spec)) return TE.right(live);

  const node = networks.flatMap((other) => (other === live ? [] : (contestedNode(other.spec, spec) ?? []))).at(0);
  if (node)
    return TE.left(
      invalid(
        CONFLICT,
        `spec.customInterfaces: on node ${node}, another ProviderNetwork has that NIC; use the same defaultInterface as it does`,
      ),
    );

  const isUnused = (name: string): boolean => networks.every(({ metadata }) => metadata.name !== name);
  const name = live?.metadata.name ?? providerNetworkNames(spec.defaultInterface).find(isUnused);
  if (!name)
    return TE.left(
      invalid(NAME_TAKEN, `every name that a ProviderNetwork for ${spec.defaultInterface} could have is taken`),
    );
  return pipe(
    live ? requireAgreement(ctx, underlay, live) : nothingToDo,
    TE.flatMap(() => ctx.shared.apply(planProviderNetwork(name, spec))),
  );
}

/** A shared ProviderNetwork changes only once every underlay on it asks for the same. */
function requireAgreement(ctx: Ctx, { spec }: UnderlaySubnet, live: kubeOvn.ProviderNetwork): Step<unknown> {
  const agrees = (vlan: kubeOvn.Vlan): Step<boolean> => {
    const { name = '', namespace } = ownerOf(vlan) ?? {};
    return pipe(
      ctx.get(UnderlaySubnet, name, namespace),
      TE.map((user) => user !== undefined && isSameUplink(user.spec, spec)),
    );
  };
  const message = `spec.nodeSelector and spec.customInterfaces must equal those of ProviderNetwork ${live.metadata.name}, which other networks on ${spec.defaultInterface} use too`;
  return pipe(
    ctx.lookup(vlansByProvider, live.metadata.name),
    TE.flatMap((vlans) => allOf(vlans.map(agrees))),
    TE.flatMap((answers) => unless(isOurs(live) && answers.every(Boolean), invalid(CONFLICT, message))),
  );
}

/** A second Vlan with the same tag would join its segment, and Kube-OVN would fail both. */
function requireFreeTag(ctx: Ctx, { metadata, spec }: UnderlaySubnet, network: kubeOvn.ProviderNetwork): Step<unknown> {
  const message = `spec.vlanID: another network uses VLAN ${spec.vlanID} on ${spec.defaultInterface}; choose another`;
  return pipe(
    ctx.lookup(vlansByTag, `${network.metadata.name} ${spec.vlanID}`),
    TE.flatMap((vlans) =>
      failWith(
        vlans.some((vlan) => ownerIdOf(vlan) !== ownerId(UnderlaySubnet, metadata))
          ? invalid('VlanTaken', message)
          : undefined,
      ),
    ),
  );
}

export function uplinkProblem({ network, vlan }: Attached): Failure | undefined {
  const { ready, readyNodes = [], notReadyNodes = [], vlans = [] } = network.status ?? {};
  if (!ready || readyNodes.length === 0) {
    const where =
      notReadyNodes.length > 0 ? `${notReadyNodes.length} nodes, such as ${notReadyNodes[0]}` : 'the selected nodes';
    return waitingForKubeOvn(network, `check the NIC on ${where}`);
  }
  if (vlan.status?.conflict)
    return invalid('VlanTaken', `spec.vlanID: Kube-OVN reports a conflict on Vlan ${vlan.metadata.name}`);
  return vlans.includes(vlan.metadata.name) ? undefined : waitingForKubeOvn(vlan);
}

/** For after the underlay's own Vlan has gone: the last one on a NIC gives it back. */
export function releaseUplink(ctx: Ctx, { spec }: UnderlaySubnet): Step<unknown> {
  const removeIfUnused = ({ metadata }: kubeOvn.ProviderNetwork): Step<unknown> =>
    pipe(
      ctx.lookup(vlansByProvider, metadata.name),
      TE.flatMap((vlans) => (vlans.length === 0 ? ctx.shared.remove(kubeOvn.ProviderNetwork, metadata) : nothingToDo)),
    );
  return ctx.exclusively(POOL, () =>
    pipe(
      ctx.shared.list(kubeOvn.ProviderNetwork),
      TE.flatMap((networks) =>
        allOf(
          networks.filter((network) => network.spec.defaultInterface === spec.defaultInterface).map(removeIfUnused),
        ),
      ),
    ),
  );
}
