import * as kubeOvn from '@keelson/api/kube-ovn';
import { NetworkAttachmentDefinition } from '@keelson/api/multus';
import {
  NAMESPACE_DEFAULT_READY,
  parseSubnet,
  PROJECT_NETWORK_NAME,
  Subnet,
  VPC,
  type ParsedSubnet,
} from '@keelson/api/network';
import * as ip from '@keelson/ip';
import {
  allOf,
  controller,
  failWith,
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
import type { Settings } from '../settings.ts';
import { addressCounts, attachment, strandingEdit, subnetChild, subnetProblem } from '../shared/addressing.ts';
import { namespaceDefaultOf } from '../shared/namespace-default.ts';
import { arePortsFree, datapathNameRules, datapathPool, isDatapathNameFree, portPools } from '../shared/ovn-names.ts';
import { existing, untilUnused } from '../shared/owners.ts';
import { candidateNames, claimChild, type NameRules } from '../shared/real-names.ts';
import { childOf, resolve, VPCS, waitingFor } from '../shared/references.ts';
import {
  allSubnets,
  dnsBySubnet,
  foreignVpcs,
  gatewaysBySubnet,
  ours,
  snatBySubnet,
  vpcsByDefaultSubnet,
} from '../shared/sources.ts';
import { checked } from '../shared/steps.ts';
import { overlapPool, withoutOverlap } from './overlap.ts';
import { idleFields, planSubnet } from './plan.ts';

const SETTINGS_EFFECTIVE = 'SettingsEffective';

export function subnetController(settings: Settings): Controller {
  const nameRules = datapathNameRules(settings, 'Subnet');
  return controller(Subnet, {
    owns: [subnetChild, NetworkAttachmentDefinition],
    reads: [
      VPC,
      ours(kubeOvn.Vpc),
      foreignVpcs,
      allSubnets,
      ours(kubeOvn.VpcNatGateway),
      ours(kubeOvn.OvnSnatRule),
      ours(kubeOvn.VpcDns),
    ],
    summarize: ({ phase }) => ({ phase }),
    reconcile: (subnet, ctx) =>
      pipe(
        resolve(ctx, VPCS, subnet.metadata.namespace, subnet.spec.vpcRef),
        TE.tap((vpc) => (vpc.leaving ? withdraw(ctx) : unless(vpc.wrapper, waitingFor(vpc)))),
        TE.flatMap((vpc) =>
          allOf([
            childOf(vpc, ({ status }) => status?.standby),
            checked(parseSubnet(subnet.spec, subnet.metadata.namespace)),
          ]),
        ),
        TE.flatMap(([vpc, parsed]) => provision(ctx, { subnet, parsed, vpc, nameRules })),
      ),
    finalize: (_, ctx) => withdraw(ctx),
  });
}

interface Request {
  readonly subnet: Subnet;
  readonly parsed: ParsedSubnet;
  readonly vpc: kubeOvn.Vpc;
  readonly nameRules: NameRules;
}

function provision(ctx: Context<Subnet>, request: Request): Step<void> {
  reportIdleFields(ctx, idleFields(request.subnet, request.parsed));
  const applied = pipe(
    applyChild(ctx, request),
    TE.tapIO(
      (live) => () =>
        ctx.setStatus({ realName: live.metadata.name, vpcRealName: live.spec.vpc, ...addressCounts(live) }),
    ),
  );
  if (!request.subnet.spec.namespaceDefault) {
    ctx.removeCondition(NAMESPACE_DEFAULT_READY);
    return pipe(
      applied,
      TE.tap(() => ctx.children.prune()),
      TE.flatMap((live) => failWith(subnetProblem(live))),
    );
  }
  const bound = pipe(
    mayBindNamespace(ctx, request),
    TE.flatMap(() => applied),
    TE.tap(() => ctx.children.apply(attachment(PROJECT_NETWORK_NAME, request.subnet.metadata.namespace))),
    TE.flatMap((live) => failWith(subnetProblem(live))),
  );
  return ctx.step(NAMESPACE_DEFAULT_READY, bound, {
    reason: 'Bound',
    message: "the namespace's new pods join this subnet",
  });
}

/** Kube-OVN silently ignores a Subnet that binds a namespace before its Vpc does. */
function mayBindNamespace(ctx: Context<Subnet>, { subnet, vpc }: Request): Step<unknown> {
  const { namespace, name } = subnet.metadata;
  return pipe(
    namespaceDefaultOf(ctx, namespace),
    TE.flatMap((holder) => {
      const message = `spec.namespaceDefault: ${holder?.description} is this namespace's default; only one can be`;
      return unless(holder?.subnet === name, invalid('NamespaceDefaultTaken', message));
    }),
    TE.flatMap(() =>
      unless(
        vpc.spec.namespaces?.includes(namespace),
        waiting('VPCNotReady', `waiting for VPC ${subnet.spec.vpcRef} to take in this namespace`),
      ),
    ),
  );
}

function applyChild(
  ctx: Context<Subnet>,
  {
    subnet,
    parsed,
    vpc: {
      metadata: { name: vpc },
    },
    nameRules,
  }: Request,
): Step<kubeOvn.Subnet> {
  const write = (name: string): Step<kubeOvn.Subnet> =>
    ctx.children.apply(
      planSubnet(subnet, parsed, { name, vpc, bindsNamespace: subnet.spec.namespaceDefault ?? false }),
    );
  const writeNewNetworks = (name: string, isNew: boolean): Step<kubeOvn.Subnet> =>
    pipe(
      withoutOverlap(ctx, subnet, vpc, ip.members(parsed.cidrs), isNew),
      TE.flatMap(() => write(name)),
    );
  const edit = (live: kubeOvn.Subnet): Step<kubeOvn.Subnet> => {
    const { name } = live.metadata;
    const sameNetworks = live.spec.cidrBlock === ip.formatDualStack(parsed.cidrs);
    return pipe(
      failWith(strandingEdit(live, parsed)),
      TE.flatMap(() =>
        sameNetworks ? write(name) : ctx.exclusively(overlapPool(vpc), () => writeNewNetworks(name, false)),
      ),
    );
  };
  return claimChild(ctx, kubeOvn.Subnet, {
    candidates: () => TE.right(candidateNames(subnet, nameRules)),
    previous: subnet.status?.realName,
    pools: (name) => [datapathPool(name), overlapPool(vpc), ...portPools(vpc, name)],
    isFree: (name) =>
      pipe(
        allOf([isDatapathNameFree(ctx, name, 'Subnet'), arePortsFree(ctx, vpc, name)]),
        TE.map((answers) => answers.every(Boolean)),
      ),
    apply: (name, live) => (live ? edit(live) : writeNewNetworks(name, true)),
  });
}

function reportIdleFields(ctx: Context<Subnet>, fields: readonly string[]): void {
  if (fields.length === 0) return ctx.removeCondition(SETTINGS_EFFECTIVE);
  const message = `${fields.join(' and ')}: no effect inside a VPC; for outgoing traffic use a NATGateway or the VPC's egress`;
  ctx.setCondition(SETTINGS_EFFECTIVE, false, { reason: 'NoEffectInVPC', message });
}

function withdraw(ctx: Context<Subnet>): Step<unknown> {
  return pipe(
    existing(ctx.children, kubeOvn.Subnet),
    TE.tap((live) => untilUnused(ctx, live, [gatewaysBySubnet, snatBySubnet, dnsBySubnet, vpcsByDefaultSubnet])),
    TE.flatMap(() => ctx.children.teardown()),
    TE.flatMap(() => {
      ctx.setStatus({ realName: undefined, vpcRealName: undefined, ...addressCounts(undefined) });
      ctx.removeCondition(NAMESPACE_DEFAULT_READY);
      return nothingToDo;
    }),
  );
}
