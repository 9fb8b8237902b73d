import type { Logger } from '@keelson/reconcile-kit';
import { convergeKernel, convergeLinks, type Answer, type Converged, type KernelFailure } from '@keelson/router';
import * as E from 'fp-ts/lib/Either.js';
import { missingVrf, type Admission } from '../plan/admit.ts';
import type { Wiring } from '../plan/network.ts';
import type { Fault } from '../plan/problem.ts';
import { plugAll, plugsOf, unplugStale, type OvsState } from './ovs.ts';
import type { Namespaces } from './uplinks.ts';

/** Converges the devices of both namespaces. The host's come first, because its veths bring the router's ends. */
export async function wire(
  { host, router }: Namespaces,
  { admission, wiring, ovs }: { admission: Admission; wiring: Wiring; ovs: E.Either<string, OvsState> },
  log: Logger,
): Promise<KernelFailure[]> {
  const failuresOf = async (namespace: string, work: Answer<Converged>): Promise<readonly KernelFailure[]> => {
    const done = await work;
    if (E.isLeft(done)) return [{ owner: admission.fabric?.resource.metadata.uid, message: done.left }];
    if (done.right.changes.length > 0) log.info({ namespace, changes: done.right.changes }, 'changed the network');
    return done.right.failures;
  };
  const plugs = plugsOf(admission.attachments);
  return [
    ...(E.isRight(ovs) ? await unplugStale(host, plugs, ovs.right) : []),
    ...(await failuresOf('host', convergeLinks(host, wiring.host))),
    ...(await failuresOf('router', convergeKernel(router, wiring.router))),
    ...(await plugAll(host, plugs, ovs)),
  ];
}

function explained(message: string): string {
  const [, module] = /type (\w+) .*Unknown device type/.exec(message) ?? [];
  return module === undefined
    ? message
    : `this node's kernel cannot make ${module} devices; load the ${module} module (${message})`;
}

/** Gives each resource its first failure. An L2VNI whose VRF could not be made is not itself to blame. */
export function faultsOf(failures: readonly KernelFailure[], { fabric, attachments }: Admission): Fault[] {
  const messages = new Map(failures.toReversed().map(({ owner, message }) => [owner, message]));
  const fault = (resource: Fault['resource'], message: string): Fault => ({
    resource,
    reason: 'OverlayAttachmentFailed',
    message: explained(message),
  });
  const vrfFailures = new Map(
    attachments
      .filter((attachment) => attachment.kind === 'L3VNI')
      .map(({ vrf, resource }) => [vrf, messages.get(resource.metadata.uid)]),
  );
  const ofOverlays = attachments.flatMap((attachment) => {
    const { resource } = attachment;
    const message = messages.get(resource.metadata.uid);
    if (message === undefined) return [];
    const vrf = attachment.kind === 'L2VNI' ? attachment.vrf : undefined;
    return [
      vrf !== undefined && vrfFailures.get(vrf) === message
        ? { resource, ...missingVrf(vrf) }
        : fault(resource, message),
    ];
  });
  const ofUnderlay = fabric && messages.get(fabric.resource.metadata.uid);
  // What could not be removed has no resource any more.
  const leftover = messages.get(undefined);
  return [
    ...(ofUnderlay ? [fault(fabric.resource, ofUnderlay)] : []),
    ...ofOverlays,
    ...(leftover ? [fault(undefined, leftover)] : []),
  ];
}
