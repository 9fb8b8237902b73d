import type { Logger } from '@keelson/reconcile-kit';
import { convergeKernel, observeLinks, type Answer, type ObservedLink, type Run } from '@keelson/router';
import * as E from 'fp-ts/lib/Either.js';
import { firewallOf } from '../dataplane/firewall.ts';
import { networkOf } from '../dataplane/network.ts';
import { replicaOf, type Intent, type Replica } from '../dataplane/replica.ts';
import { readAccess } from './api-server.ts';
import { applyFirewall, applyOverlay } from './kernel.ts';

export interface Pod {
  readonly name: string;
  readonly uid: string;
  readonly ordinal: number;
  readonly run: Run;
  readonly log: Logger;
}

export interface KernelState {
  readonly replica: Replica;
  /** The VPCs whose links, routes and rules are all in place. */
  readonly vpcs: readonly string[];
  readonly problems: readonly string[];
}

async function look(pod: Pod, intent: Intent): Answer<{ replica: Replica; links: ObservedLink[] }> {
  const links = await observeLinks(pod.run);
  if (E.isLeft(links)) return links;
  const replica = replicaOf(intent, { ordinal: pod.ordinal, nics: links.right, access: readAccess() });
  return E.right({ replica, links: links.right });
}

/** The firewall goes first, and nothing follows if it fails: a new VRF must never forward without its rules. */
export async function convergeNetwork(pod: Pod, intent: Intent): Answer<KernelState> {
  const { run, log } = pod;
  const seen = await look(pod, intent);
  if (E.isLeft(seen)) return seen;
  const { replica, links } = seen.right;

  const firewall = await applyFirewall(run, firewallOf(replica));
  if (E.isLeft(firewall)) return firewall;
  if (firewall.right) log.info('firewall loaded');

  const overlay = await applyOverlay(run, replica, links);
  const kernel = await convergeKernel(run, networkOf(replica));
  if (E.isLeft(kernel)) return kernel;
  const { changes, failures } = kernel.right;
  const commands = [...(E.isRight(overlay) ? overlay.right : []), ...changes];
  if (commands.length > 0) log.info({ count: commands.length, first: commands.slice(0, 20) }, 'kernel changed');

  const unserved = new Set([...failures.map(({ owner }) => owner), ...replica.awaited.map(({ vpc }) => vpc)]);
  return E.right({
    replica,
    vpcs: replica.tenants.map(({ name }) => name).filter((name) => !unserved.has(name)),
    problems: [
      ...(E.isLeft(overlay) ? [overlay.left] : []),
      ...failures.map(({ owner, message }) => (owner === undefined ? message : `${owner}: ${message}`)),
      ...replica.awaited.map(
        ({ vpc, nic }) => `${vpc}: waiting for Multus to attach ${nic} with this replica's address`,
      ),
    ],
  });
}
