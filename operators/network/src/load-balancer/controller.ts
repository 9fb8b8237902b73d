import { conditionOf } from '@keelson/api';
import { EndpointSlice, Namespace, type Service } from '@keelson/api/core';
import * as kubeOvn from '@keelson/api/kube-ovn';
import { EIp, isProjectNamespace } from '@keelson/api/network';
import {
  child,
  controller,
  covers,
  failWith,
  nothingToDo,
  waiting,
  type Context,
  type Failure,
  type Step,
} from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { Binding } from '../eip/ownership.ts';
import { EIP_READS, eipPool, grantOf, ownEip } from '../eip/use.ts';
import { onDemand } from '../shared/sources.ts';
import { contained, given } from '../shared/steps.ts';
import { bindingOfService, isLoadBalancer, services } from './binding.ts';
import { asOwner, forwardPorts } from './forwarding.ts';
import { unsupported } from './plan.ts';

export const LOAD_BALANCER_READY = 'network.keelson.dev/LoadBalancerReady';

type Ctx = Context<Service>;

export const loadBalancerController = controller(services, {
  name: 'loadbalancer',
  status: 'fields',
  owns: [EIp, child(kubeOvn.OvnDnatRule, { replaceWhen: (live, wanted) => !covers(live.spec, wanted.spec) })],
  reads: [...EIP_READS, Namespace, onDemand(EndpointSlice)],
  manages: (service, ctx) =>
    isLoadBalancer(service)
      ? pipe(ctx.get(Namespace, service.metadata.namespace), TE.map(isProjectNamespace))
      : TE.right(false),
  reconcile: (service, ctx) =>
    pipe(
      // A mistyped annotation leaves the rules and the address as they are.
      TE.fromEither(bindingOfService(service)),
      TE.flatMap((binding) => serve(ctx, service, binding)),
      contained,
      TE.flatMap(({ failure }) => report(ctx, service, failure)),
    ),
  finalize: (service, ctx) => {
    ctx.removeCondition(LOAD_BALANCER_READY);
    if (service.status?.loadBalancer?.ingress) ctx.setStatus({ loadBalancer: {} });
    return nothingToDo;
  },
});

function serve(ctx: Ctx, service: Service, { eip, ownNetwork }: Binding): Step<unknown> {
  const { namespace } = service.metadata;
  const forward = pipe(
    given(ownNetwork, (network) => ctx.children.ensure(EIp, { name: eip }, () => ownEip(eip, network).body)),
    TE.flatMap(() => grantOf(ctx, namespace, eip, asOwner(service))),
    TE.tap(({ address }) => failWith(unsupported(service, address))),
    // As a proxy, so that no node's kube-proxy takes the address and sends its traffic to a tenant's private one.
    TE.tapIO(
      ({ address }) =>
        () =>
          ctx.setStatus({ loadBalancer: { ingress: [{ ip: address, ipMode: 'Proxy' }] } }),
    ),
    TE.flatMap((grant) => forwardPorts(ctx, service, eip, grant)),
  );
  return pipe(
    contained(ctx.exclusively(eipPool(namespace, eip), () => forward)),
    TE.tapIO(
      ({ failure }) =>
        () =>
          failure && ctx.setStatus({ loadBalancer: {} }),
    ),
    TE.tap(() => ctx.children.prune()),
    TE.flatMap(({ value: portProblem, failure }) => failWith(failure ?? portProblem)),
  );
}

/** A Service has no Ready condition by which the kit could tell an old mistake from a new one, so the Event is ours to send. */
function report(ctx: Ctx, service: Service, failure: Failure | undefined): Step<void> {
  const served = { reason: 'Forwarding', message: 'each port is forwarded to one ready endpoint at a time' };
  const { reason, message } = failure ?? served;
  ctx.setCondition(LOAD_BALANCER_READY, !failure, { reason, message });
  if (failure?.type === 'Invalid' && conditionOf(service, LOAD_BALANCER_READY)?.message !== message)
    ctx.event('Warning', reason, message);
  return failWith(failure && waiting(reason, message, failure.afterMs));
}
