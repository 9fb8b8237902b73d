import { ownerId, ownerIdOf } from '@keelson/api';
import * as kubeOvn from '@keelson/api/kube-ovn';
import { VirtualMachineInstance } from '@keelson/api/kubevirt';
import { EIp, FIp, parseFipTarget } from '@keelson/api/network';
import {
  allOf,
  child,
  controller,
  covers,
  failWith,
  index,
  invalid,
  nothingToDo,
  type Context,
  type Step,
} from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { EIP_READS, eipPool, grantOf, ownEip, requireConnection, type Grant } from '../eip/use.ts';
import { vpcHolding } from '../shared/locate.ts';
import { describe } from '../shared/owners.ts';
import { firstUnready } from '../shared/readiness.ts';
import { digestName } from '../shared/real-names.ts';
import { onDemand, ours } from '../shared/sources.ts';
import { checked, contained, given } from '../shared/steps.ts';
import { bindingOfFip } from './binding.ts';
import { resolveTarget } from './target.ts';

type Ctx = Context<FIp>;

interface Destination {
  readonly vpc: string;
  readonly v4Ip: string;
}

const fipsByDestination = index(ours(kubeOvn.OvnFip), ({ spec }) => [`${spec.vpc} ${spec.v4Ip}`]);

export const fipController = controller(FIp, {
  owns: [
    child(EIp, { replaceWhen: (live, wanted) => !covers(live.spec, wanted.spec) }),
    // Kube-OVN ignores edits of a rule that is ready.
    child(kubeOvn.OvnFip, { replaceWhen: (live, wanted) => !covers(live.spec, wanted.spec) }),
  ],
  reads: [...EIP_READS, onDemand(VirtualMachineInstance)],
  summarize: ({ ready }) => ({ ready }),
  reconcile: (fip, ctx) => {
    const { namespace } = fip.metadata;
    // The second pool keeps two FIps off one target.
    const pools = [eipPool(namespace, bindingOfFip(fip).eip), `fips ${namespace}`];
    return pipe(
      contained(ctx.exclusively(pools, () => applyMapping(ctx, fip))),
      // A rule whose target or address has gone must go too: the next holder of that address would get its traffic.
      TE.tap(({ value }) => (value ? nothingToDo : unmap(ctx))),
      TE.tap(() => ctx.children.prune()),
      TE.flatMap(({ value, failure }) => (value ? awaitMapping(ctx, value) : failWith(failure))),
    );
  },
});

interface Mapping {
  readonly rule: kubeOvn.OvnFip;
  readonly grant: Grant;
}

function applyMapping(ctx: Ctx, fip: FIp): Step<Mapping> {
  const { namespace, name } = fip.metadata;
  const metadata = { name: digestName(`${namespace}-${name}`, ownerId(FIp, fip.metadata), 63) };
  return pipe(
    allOf([addressFor(ctx, fip), destinationOf(ctx, fip)]),
    TE.flatMap(([grant, destination]) =>
      pipe(
        ctx.children.apply(kubeOvn.OvnFip.draft({ metadata, spec: { ovnEip: grant.ovnEip, ...destination } })),
        TE.tapIO(() => () => ctx.setStatus({ ovnFip: metadata.name })),
        TE.map((rule) => ({ rule, grant })),
      ),
    ),
  );
}

function addressFor(ctx: Ctx, fip: FIp): Step<Grant> {
  const { eip, ownNetwork } = bindingOfFip(fip);
  ctx.setStatus({ eip: undefined, externalIP: undefined });
  return pipe(
    given(ownNetwork, (network) => ctx.children.apply(ownEip(eip, network))),
    TE.flatMap(() => grantOf(ctx, fip.metadata.namespace, eip, { type: 'FIp', ownerRef: fip.metadata.name })),
    TE.tapIO(
      ({ address }) =>
        () =>
          ctx.setStatus({ eip, externalIP: address }),
    ),
  );
}

function destinationOf(ctx: Ctx, fip: FIp): Step<Destination> {
  ctx.setStatus({ resolvedTargetIP: undefined, targetVMInterface: undefined });
  return pipe(
    checked(parseFipTarget(fip.spec)),
    TE.flatMap((target) => resolveTarget(ctx, target)),
    TE.flatMap(({ address, nic }) => {
      ctx.setStatus({ resolvedTargetIP: String(address), targetVMInterface: nic });
      return pipe(
        vpcHolding(ctx, fip.metadata.namespace, address, fip.spec.vpcRef),
        TE.map((vpc) => ({ vpc, v4Ip: String(address) })),
      );
    }),
    TE.tap((destination) => requireUnmapped(ctx, fip, destination)),
  );
}

function requireUnmapped(ctx: Ctx, { metadata }: FIp, { vpc, v4Ip }: Destination): Step<unknown> {
  return pipe(
    ctx.lookup(fipsByDestination, `${vpc} ${v4Ip}`),
    TE.map((rules) => rules.find((rule) => ownerIdOf(rule) !== ownerId(FIp, metadata))),
    TE.flatMap((rival) =>
      failWith(
        rival &&
          invalid('TargetInUse', `${describe(rival)} already maps to ${v4Ip}, and an address can have only one FIp`),
      ),
    ),
  );
}

function unmap(ctx: Ctx): Step<unknown> {
  ctx.setStatus({ ovnFip: undefined });
  return ctx.children.teardown(kubeOvn.OvnFip);
}

function awaitMapping(ctx: Ctx, { rule, grant }: Mapping): Step<void> {
  return pipe(
    failWith(firstUnready([rule])),
    TE.flatMap(() => ctx.require(ours(kubeOvn.Vpc), rule.spec.vpc ?? '')),
    TE.flatMap((vpc) => requireConnection(vpc, grant.network)),
    TE.asUnit,
  );
}
