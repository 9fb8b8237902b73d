import { byAge, isDeleting, keyOf, ownerOf } from '@keelson/api';
import * as kubeOvn from '@keelson/api/kube-ovn';
import { ElasticIP, NATGateway, Subnet, VPC } from '@keelson/api/network';
import {
  allOf,
  controller,
  index,
  invalid,
  nothingToDo,
  unless,
  waiting,
  type Context,
  type Controller,
  type Step,
} from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { footingOf } from '../nat-gateway/footing.ts';
import type { Settings } from '../settings.ts';
import { ADDRESS_LIMIT_READS, addressPool, withinAddressLimit } from '../shared/address-limit.ts';
import { existing, untilUnused } from '../shared/owners.ts';
import { waitingForKubeOvn } from '../shared/readiness.ts';
import { candidateNames, claimChild, type NameRules } from '../shared/real-names.ts';
import { childOf, NAT_GATEWAYS, resolve } from '../shared/references.ts';
import { allSubnets, iptablesDnatByEip, iptablesSnatByEip, ours } from '../shared/sources.ts';
import { given } from '../shared/steps.ts';

/** Kube-OVN puts the name into labels of the address's rules. */
const NAME_RULES: NameRules = { maxLength: 63 };

const gatewaysByEipRef = index(NATGateway, (gateway) => {
  const { snatRules = [], dnatRules = [] } = gateway.spec;
  const { namespace } = gateway.metadata;
  return isDeleting(gateway)
    ? []
    : [...snatRules, ...dnatRules].map(({ eipRef }) => keyOf({ namespace, name: eipRef }));
});

type Ctx = Context<ElasticIP>;

export function elasticIpController(settings: Settings): Controller {
  return controller(ElasticIP, {
    owns: [kubeOvn.IptablesEIP],
    reads: [
      ...ADDRESS_LIMIT_READS,
      NATGateway,
      VPC,
      Subnet,
      ours(kubeOvn.Vpc),
      allSubnets,
      ours(kubeOvn.VpcNatGateway),
      ours(kubeOvn.IptablesSnatRule),
      ours(kubeOvn.IptablesDnatRule),
    ],
    summarize: ({ phase }) => ({ phase }),
    reconcile: (elasticIp, ctx) =>
      pipe(
        gatewayFor(ctx, elasticIp),
        TE.flatMap((gateway) => applyAddress(ctx, elasticIp, gateway, settings)),
        TE.flatMap((live) => report(ctx, live)),
      ),
    finalize: (_, ctx) => withdraw(ctx),
  });
}

/** Kube-OVN cannot move an address, so it stays on the gateway that has it for as long as that one lasts. */
function gatewayFor(ctx: Ctx, elasticIp: ElasticIP): Step<kubeOvn.VpcNatGateway> {
  const { metadata, spec } = elasticIp;
  return pipe(
    allOf([currentGatewayName(ctx, elasticIp), ctx.lookup(gatewaysByEipRef, keyOf(metadata))]),
    TE.flatMap(([current, users]) => {
      const name = current ?? (spec.natGatewayRef || users.toSorted(byAge)[0]?.metadata.name);
      if (!name)
        return TE.left(
          waiting('NoGateway', 'waiting for spec.natGatewayRef, or for a NATGateway whose rules name this ElasticIP'),
        );
      const moved = `spec.natGatewayRef: the address is on NATGateway ${name} and cannot move; restore the field, or create another ElasticIP`;
      return pipe(
        standingGateway(ctx, metadata.namespace, name),
        TE.tap(() => unless(!spec.natGatewayRef || spec.natGatewayRef === name, invalid('AddressCannotMove', moved))),
      );
    }),
  );
}

const gatewaysByRealName = index(NATGateway, ({ metadata: { namespace }, status }) =>
  status?.realName ? [keyOf({ namespace, name: status.realName })] : [],
);

/** While a gateway is being made again it has no child, and only its status ties it to the address. */
function currentGatewayName(ctx: Ctx, { metadata: { namespace }, spec }: ElasticIP): Step<string | undefined> {
  const holderOf = (name: string): Step<string | undefined> =>
    pipe(
      allOf([ctx.get(ours(kubeOvn.VpcNatGateway), name), ctx.lookup(gatewaysByRealName, keyOf({ namespace, name }))]),
      TE.flatMap(([child, [wrapper]]) => {
        const owner = child && ownerOf(child);
        if (owner?.namespace === namespace) return TE.right(owner.name);
        if (wrapper && !child) return TE.right(wrapper.metadata.name);
        return pipe(withdraw(ctx), TE.as(spec.natGatewayRef || undefined));
      }),
    );
  return pipe(
    existing(ctx.children, kubeOvn.IptablesEIP),
    TE.flatMap(([live]) => (live ? holderOf(live.spec.natGwDp ?? '') : nothingToDo)),
  );
}

function standingGateway(ctx: Ctx, namespace: string, name: string): Step<kubeOvn.VpcNatGateway> {
  return pipe(
    resolve(ctx, NAT_GATEWAYS, namespace, name),
    TE.flatMap((gateway) =>
      pipe(
        given(gateway.wrapper, (wrapper) => footingOf(ctx, wrapper)),
        TE.map((footing) => ({ ...gateway, leaving: gateway.leaving || (footing?.leaving ?? false) })),
      ),
    ),
    TE.tap(({ leaving }) => (leaving ? withdraw(ctx) : nothingToDo)),
    TE.flatMap((gateway) => childOf(gateway)),
  );
}

function applyAddress(
  ctx: Ctx,
  elasticIp: ElasticIP,
  gateway: kubeOvn.VpcNatGateway,
  { addressLimit, natSubnet }: Settings,
): Step<kubeOvn.IptablesEIP> {
  const { namespace } = elasticIp.metadata;
  return claimChild(ctx, kubeOvn.IptablesEIP, {
    candidates: () => TE.right(candidateNames(elasticIp, NAME_RULES)),
    previous: elasticIp.status?.realName,
    pools: () => [addressPool(namespace)],
    apply: (name, live) => {
      const spec = { natGwDp: gateway.metadata.name, externalSubnet: live?.spec.externalSubnet ?? natSubnet };
      return pipe(
        live ? nothingToDo : withinAddressLimit(ctx, namespace, addressLimit),
        TE.flatMap(() => ctx.children.apply(kubeOvn.IptablesEIP.draft({ metadata: { name }, spec }))),
      );
    },
  });
}

/** Kube-OVN's own record of an address's rules can lag, so the rules themselves say whether it is used. */
function report(ctx: Ctx, live: kubeOvn.IptablesEIP): Step<void> {
  const { name } = live.metadata;
  const ipAddress = live.status?.ip || undefined;
  return pipe(
    allOf([ctx.lookup(iptablesSnatByEip, name), ctx.lookup(iptablesDnatByEip, name)]),
    TE.flatMap((rules) => {
      ctx.setStatus({ realName: name, associatedNat: live.spec.natGwDp, ipAddress, isUsed: rules.flat().length > 0 });
      const hint = `it gets an address from Subnet ${live.spec.externalSubnet} once the gateway's pod runs`;
      return unless(live.status?.ready && ipAddress, waitingForKubeOvn(live, hint));
    }),
  );
}

function withdraw(ctx: Ctx): Step<unknown> {
  return pipe(
    existing(ctx.children, kubeOvn.IptablesEIP),
    TE.flatMap((live) => untilUnused(ctx, live, [iptablesSnatByEip, iptablesDnatByEip])),
    TE.flatMap(() => ctx.children.teardown()),
    TE.map(() => ctx.setStatus({ realName: undefined, associatedNat: undefined, ipAddress: undefined, isUsed: false })),
  );
}
