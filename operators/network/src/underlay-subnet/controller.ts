import { Namespace } from '@keelson/api/core';
import * as kubeOvn from '@keelson/api/kube-ovn';
import { NetworkAttachmentDefinition } from '@keelson/api/multus';
import { parseUnderlaySubnet, UnderlaySubnet, type ParsedUnderlaySubnet } from '@keelson/api/network';
import {
  allOf,
  child,
  controller,
  failWith,
  ifNotInstalled,
  nothingToDo,
  type Context,
  type Controller,
  type Step,
} from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { Settings } from '../settings.ts';
import { addressCounts, attachment, strandingEdit, subnetChild, subnetProblem } from '../shared/addressing.ts';
import { datapathNameRules, datapathPool, isDatapathNameFree } from '../shared/ovn-names.ts';
import { candidateNames, claimChild, type NameRules } from '../shared/real-names.ts';
import { allSubnets, foreignVpcs, ours } from '../shared/sources.ts';
import { checked, contained, gravest, valuesOf } from '../shared/steps.ts';
import { requireConsent, requireGrant } from './grants.ts';
import { planUnderlay } from './plan.ts';
import { attachVlan, releaseUplink, uplinkProblem, type Attached } from './uplink.ts';

export function underlaySubnetController(settings: Settings): Controller {
  const nameRules = datapathNameRules(settings, 'Subnet');
  return controller(UnderlaySubnet, {
    owns: [
      child(kubeOvn.ProviderNetwork, { lifetime: 'independent' }),
      kubeOvn.Vlan,
      subnetChild,
      NetworkAttachmentDefinition,
    ],
    reads: [Namespace, kubeOvn.ProviderNetwork, kubeOvn.Vlan, allSubnets, ours(kubeOvn.Vpc), foreignVpcs],
    summarize: ({ phase }) => ({ phase }),
    reconcile: (underlay, ctx) =>
      pipe(
        checked(parseUnderlaySubnet(underlay.spec)),
        TE.bindTo('parsed'),
        TE.tap(() => requireGrant(ctx, underlay, settings.underlayGrants)),
        TE.bind('uplink', () => attachVlan(ctx, underlay)),
        TE.tap(({ uplink }) => awaitUplink(ctx, uplink)),
        TE.flatMap(({ parsed, uplink }) => provision(ctx, { underlay, parsed, uplink, nameRules })),
      ),
    finalize: (underlay, ctx) =>
      pipe(
        ctx.children.teardown(),
        TE.flatMap(() => releaseUplink(ctx, underlay)),
        ifNotInstalled(undefined),
      ),
  });
}

/** The Subnet is created after its uplink works. From then on, one node with a bad NIC holds back no edit. */
function awaitUplink(ctx: Context<UnderlaySubnet>, uplink: Attached): Step<unknown> {
  ctx.setStatus({ providerNetworkName: uplink.network.metadata.name, vlanName: uplink.vlan.metadata.name });
  return pipe(
    ctx.children.list(kubeOvn.Subnet),
    TE.flatMap((live) => (live.length > 0 ? nothingToDo : failWith(uplinkProblem(uplink)))),
  );
}

interface Request {
  readonly underlay: UnderlaySubnet;
  readonly parsed: ParsedUnderlaySubnet;
  readonly uplink: Attached;
  readonly nameRules: NameRules;
}

function provision(ctx: Context<UnderlaySubnet>, request: Request): Step<void> {
  const { underlay, uplink } = request;
  const wanted = [...new Set(underlay.spec.namespaces)];
  return pipe(
    allOf(wanted.map((namespace) => contained(requireConsent(ctx, underlay, namespace)))),
    TE.bindTo('bindings'),
    TE.bind('live', ({ bindings }) => applySubnet(ctx, request, valuesOf(bindings))),
    TE.tapIO(
      ({ live }) =>
        () =>
          ctx.setStatus({ subnetName: live.metadata.name, ...addressCounts(live) }),
    ),
    TE.tap(({ live }) => ctx.children.apply(attachment(live.metadata.name, underlay.metadata.namespace))),
    TE.flatMap(({ bindings, live }) =>
      failWith(gravest([...bindings.map(({ failure }) => failure), uplinkProblem(uplink), subnetProblem(live)])),
    ),
  );
}

function applySubnet(
  ctx: Context<UnderlaySubnet>,
  { underlay, parsed, uplink, nameRules }: Request,
  namespaces: readonly string[],
): Step<kubeOvn.Subnet> {
  const { metadata, status } = underlay;
  return claimChild(ctx, kubeOvn.Subnet, {
    candidates: () => TE.right(candidateNames(underlay, nameRules, `usn-${metadata.namespace}-${metadata.name}`)),
    previous: status?.subnetName,
    pools: (name) => [datapathPool(name)],
    isFree: (name) => isDatapathNameFree(ctx, name, 'Subnet'),
    apply: (name, live) =>
      pipe(
        failWith(strandingEdit(live, parsed)),
        TE.flatMap(() =>
          ctx.children.apply(planUnderlay(underlay, parsed, { name, vlan: uplink.vlan.metadata.name, namespaces })),
        ),
      ),
  });
}
