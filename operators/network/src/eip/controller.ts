import * as kubeOvn from '@keelson/api/kube-ovn';
import { EIp, FIp, VPC } from '@keelson/api/network';
import {
  allOf,
  controller,
  nothingToDo,
  unless,
  waiting,
  type Context,
  type Controller,
  type Step,
} from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { services } from '../load-balancer/binding.ts';
import { routerNetworks, type Settings } from '../settings.ts';
import { ADDRESS_LIMIT_READS, addressPool, withinAddressLimit } from '../shared/address-limit.ts';
import { existing, untilUnused } from '../shared/owners.ts';
import { waitingForKubeOvn } from '../shared/readiness.ts';
import { candidateNames, claimChild, type NameRules } from '../shared/real-names.ts';
import { allSubnets, dnatByEip, fipsByEip, snatByEip } from '../shared/sources.ts';
import { claimsOn } from './claims.ts';
import { decideOwners, makerOf, ownershipType, type Claim } from './ownership.ts';
import { ROUTER_PORT_TYPE, routerPortName, untilRouterLeft } from './router-port.ts';
import { EIP_READS, eipPool, rulesOn } from './use.ts';

const EIP_LABEL = 'network.kube-dc.com/eip';
const CREATED_BY_ANNOTATION = 'kube-dc.com/ovn-eip-created-by-eip';
const MAX_LABEL_LENGTH = 63;

type Ctx = Context<EIp>;

export function eipController(settings: Settings): Controller {
  return controller(EIp, {
    finalizer: 'eip.kube-dc.com/finalizer',
    owns: [kubeOvn.OvnEip],
    reads: [...EIP_READS, ...ADDRESS_LIMIT_READS, VPC, FIp, services],
    summarize: ({ ready }) => ({ ready }),
    reconcile: (eip, ctx) =>
      pipe(
        recordOwners(ctx, eip, claimsOn(ctx, eip)),
        TE.flatMap(() => applyAddress(ctx, eip, settings)),
        TE.flatMap((live) => {
          const ipAddress = live.status?.v4Ip || undefined;
          ctx.setStatus({ ovnEIpRef: live.metadata.name, ipAddress });
          const hint = `Subnet ${live.spec.externalSubnet} must have a free IPv4 address`;
          return unless(live.status?.ready && ipAddress, waitingForKubeOvn(live, hint));
        }),
      ),
    finalize: (eip, ctx) =>
      pipe(
        recordOwners(ctx, eip, TE.right([])),
        TE.flatMap(() => existing(ctx.children, kubeOvn.OvnEip)),
        TE.tap((live) => untilUnused(ctx, live, [snatByEip, fipsByEip, dnatByEip])),
        TE.flatMap((live) => allOf(live.map((address) => untilRouterLeft(ctx, address)))),
      ),
  });
}

function recordOwners(ctx: Ctx, eip: EIp, claims: Step<readonly Claim[]>): Step<void> {
  return ctx.exclusively(eipPool(eip.metadata.namespace, eip.metadata.name), () =>
    pipe(
      existing(ctx.children, kubeOvn.OvnEip),
      TE.bindTo('live'),
      TE.bind('rules', ({ live }) => allOf(live.map(({ metadata }) => rulesOn(ctx, metadata.name)))),
      TE.apS('claimed', claims),
      TE.map(({ live, rules, claimed }) => {
        const owners = decideOwners(
          eip,
          rules.flat().map(({ owner }) => owner),
          claimed,
        );
        ctx.setStatus({ owners, ownershipType: ownershipType(owners), deleteReleased: makerOf(eip) !== undefined });
        if (live.length === 0) ctx.setStatus({ ipAddress: undefined });
      }),
    ),
  );
}

function applyAddress(ctx: Ctx, eip: EIp, settings: Settings): Step<kubeOvn.OvnEip> {
  const { namespace, name: self } = eip.metadata;
  const network = eip.spec.externalNetworkType === 'public' ? settings.publicSubnet : settings.cloudSubnet;
  // Under such a name, somebody else's router would take the address for its port.
  const nameRules: NameRules = {
    maxLength: 63,
    isReserved: (name) => routerNetworks(settings).some((subnet) => name.endsWith(`-${subnet}`)),
  };
  const ownNames = candidateNames(eip, nameRules);
  const missing = waiting(
    'ExternalNetworkNotFound',
    `waiting for the Kube-OVN Subnet ${network}, which an administrator must create`,
  );
  const mayAllocate = pipe(
    ctx.get(allSubnets, network),
    TE.flatMap((subnet) => unless(subnet, missing)),
    TE.flatMap(() => withinAddressLimit(ctx, namespace, settings.addressLimit)),
  );
  const mark = `${namespace}.${self}`;

  return claimChild(ctx, kubeOvn.OvnEip, {
    candidates: () =>
      pipe(
        routerPortName(ctx, eip, network),
        TE.map((port) => (port ? [port, ...ownNames] : ownNames)),
      ),
    previous: eip.status?.ovnEIpRef,
    pools: () => [addressPool(namespace)],
    apply: (name, live) => {
      const labels = mark.length <= MAX_LABEL_LENGTH ? { [EIP_LABEL]: mark } : undefined;
      const spec = {
        externalSubnet: live?.spec.externalSubnet ?? network,
        type: live?.spec.type ?? (ownNames.includes(name) ? 'nat' : ROUTER_PORT_TYPE),
      };
      return pipe(
        live ? nothingToDo : mayAllocate,
        TE.flatMap(() =>
          ctx.children.apply(
            kubeOvn.OvnEip.draft({ metadata: { name, labels, annotations: { [CREATED_BY_ANNOTATION]: mark } }, spec }),
          ),
        ),
      );
    },
  });
}
