import * as kubeOvn from '@keelson/api/kube-ovn';
import { DNS_READY, type VPC } from '@keelson/api/network';
import { child, failWith, unless, type Context, type Step } from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { waitingForKubeOvn } from '../shared/readiness.ts';
import { digestName } from '../shared/real-names.ts';
import { contained } from '../shared/steps.ts';
import type { Router } from './exits.ts';
import { memberSubnet } from './surroundings.ts';

/** Kube-OVN makes the Service `slr-vpc-dns-<name>`. */
const MAX_NAME_LENGTH = 51;
const HINT = "check Kube-OVN's ConfigMap vpc-dns-config and the NetworkAttachmentDefinition that it names";

export const dnsChild = child(kubeOvn.VpcDns, { replaceWhen: (live, { spec }) => live.spec.subnet !== spec.subnet });

export function reconcileDns(ctx: Context<VPC>, router: Router): Step<unknown> {
  const { dns, defaultSubnet = '' } = router.vpc.spec;
  if (!dns) {
    ctx.removeCondition(DNS_READY);
    return ctx.children.prune(kubeOvn.VpcDns);
  }
  const vpc = router.name;
  const name = vpc.length <= MAX_NAME_LENGTH ? vpc : digestName(vpc, [kubeOvn.VpcDns.kind, vpc], MAX_NAME_LENGTH);
  const active = pipe(
    memberSubnet(ctx, router, 'dns.subnetRef', dns.subnetRef || defaultSubnet),
    TE.flatMap((subnet) =>
      ctx.children.apply(kubeOvn.VpcDns.draft({ metadata: { name }, spec: { vpc, subnet, replicas: dns.replicas } })),
    ),
    TE.flatMap((live) => unless(live.status?.active, waitingForKubeOvn(live, HINT))),
    contained,
    TE.tap(() => ctx.children.prune(kubeOvn.VpcDns)),
    TE.flatMap(({ failure }) => failWith(failure)),
  );
  return pipe(
    ctx.step(DNS_READY, active, { reason: 'Serving', message: `Service slr-vpc-dns-${name} answers inside the VPC` }),
    TE.flatMap(() => ctx.get(kubeOvn.SwitchLBRule, `vpc-dns-${name}`)),
    TE.map((rule) => {
      // Kube-OVN calls a VpcDns active even when it failed to make the rule that serves it.
      if (rule?.status?.service) return;
      ctx.setCondition(DNS_READY, 'Unknown', {
        reason: 'Unconfirmed',
        message: `SwitchLBRule vpc-dns-${name} has no Service yet; if that lasts, ${HINT}`,
      });
    }),
  );
}
