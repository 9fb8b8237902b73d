import { Pod } from '@keelson/api/core';
import * as kubeOvn from '@keelson/api/kube-ovn';
import { parseSecurityGroup, SecurityGroup, type ParsedSecurityGroup } from '@keelson/api/network';
import { allOf, controller, may, unless, type Context, type Done, type Step } from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { waitingForKubeOvn } from '../shared/readiness.ts';
import { candidateNames, claimChild, type NameRules } from '../shared/real-names.ts';
import { resolve, SECURITY_GROUPS, waitingFor } from '../shared/references.ts';
import { checked } from '../shared/steps.ts';
import { releaseGroup } from './deletion.ts';
import { planSecurityGroup, remotesOf } from './plan.ts';

const NAME_RULES: NameRules = { maxLength: 253, isReserved: (name) => name === 'default-securitygroup' };

export const securityGroupController = controller(SecurityGroup, {
  owns: [kubeOvn.SecurityGroup],
  uses: [may(['list'], Pod)],
  summarize: ({ phase }) => ({ phase }),
  reconcile: (group, ctx) =>
    pipe(
      checked(parseSecurityGroup(group.spec)),
      TE.flatMap((parsed) => provision(group, parsed, ctx)),
    ),
  finalize: releaseGroup,
});

function provision(group: SecurityGroup, parsed: ParsedSecurityGroup, ctx: Context<SecurityGroup>): Step<Done | void> {
  const { namespace, name: self } = group.metadata;
  const others = remotesOf(parsed).filter((remote) => remote !== self);
  return pipe(
    allOf(others.map((remote) => resolve(ctx, SECURITY_GROUPS, namespace, remote))),
    TE.flatMap((remotes) => {
      const known = remotes.flatMap(({ name, child, leaving }) =>
        child && !leaving ? [[name, child.metadata.name] as const] : [],
      );
      const missing = remotes.find(({ child, leaving }) => !child || leaving);
      return pipe(
        claimChild(ctx, kubeOvn.SecurityGroup, {
          candidates: () => TE.right(candidateNames(group, NAME_RULES)),
          previous: group.status?.realName,
          apply: (name) =>
            ctx.children.apply(planSecurityGroup(group, parsed, name, new Map([...known, [self, name]]))),
        }),
        TE.flatMap((live) => {
          ctx.setStatus({ realName: live.metadata.name });
          if (!missing) return unless(isSynced(live), waitingForKubeOvn(live));
          const failure = waitingFor(missing);
          return TE.left({ ...failure, message: `${failure.message}; the rules that do not name it are in force` });
        }),
      );
    }),
  );
}

function isSynced({ status }: kubeOvn.SecurityGroup): boolean {
  return Boolean(status?.portGroup && status.ingressLastSyncSuccess && status.egressLastSyncSuccess);
}
