import { Namespace } from '@keelson/api/core';
import * as kubeOvn from '@keelson/api/kube-ovn';
import { NetworkAttachmentDefinition } from '@keelson/api/multus';
import { parseUnderlaySubnet, UnderlaySubnet, type ParsedUnderlaySubnet } from '@keelson/api/network';
import {
  allOf,
  checked,
  child,
  contained,
  controller,
  failWith,
  gravest,
  ifNotInstalled,
  valuesOf,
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
import { requireConsent, requireGrant } from './grants.ts';
import { planUnderlay } from './plan.ts';
import { remindOfVlan } from './reminder.ts';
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
    steps: (underlay, ctx, pass) =>
      pass
        .step('parsed', () => checked(parseUnderlaySubnet(underlay.spec)))
        .step('grant', () => requireGrant(ctx, underlay, settings.underlayGrants))
        .step('uplink', {
          run: () => attachVlan(ctx, underlay),
          report: ({ network, vlan }) => ({
            status: { providerNetworkName: network.metadata.name, vlanName: vlan.metadata.name },
          }),
        })
        .step('reminder', { run: ({ uplink }) => remindOfVlan(ctx, uplink), report: (afterMs) => ({ afterMs }) })
        // The Subnet is created after its uplink works. From then on, one node with a bad NIC holds back no edit.
        .step('working', ({ uplink }) =>
          TE.flatMap(ctx.children.list(kubeOvn.Subnet), ([live]) => failWith(live ? undefined : uplinkProblem(uplink))),
        )
        .step('bindings', {
          run: () =>
            allOf([...new Set(underlay.spec.namespaces)].map((name) => contained(requireConsent(ctx, underlay, name)))),
          report: (bindings) => ({ problem: gravest(bindings.map(({ failure }) => failure)) }),
        })
        .step('live', {
          run: ({ parsed, uplink, bindings }) =>
            applySubnet(ctx, { underlay, parsed, uplink, nameRules }, valuesOf(bindings)),
          report: (live, { uplink }) => ({
            status: { subnetName: live.metadata.name, ...addressCounts(live) },
            problem: gravest([uplinkProblem(uplink), subnetProblem(live)]),
          }),
        })
        .step('attachment', ({ live }) =>
          ctx.children.apply(attachment(live.metadata.name, underlay.metadata.namespace)),
        ),
    finalize: (underlay, ctx) =>
      pipe(
        ctx.children.teardown(),
        TE.flatMap(() => releaseUplink(ctx, underlay)),
        ifNotInstalled(undefined),
      ),
  });
}

interface Request {
  readonly underlay: UnderlaySubnet;
  readonly parsed: ParsedUnderlaySubnet;
  readonly uplink: Attached;
  readonly nameRules: NameRules;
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
