import * as kubeOvn from '@keelson/api/kube-ovn';
import type { UnderlaySubnet } from '@keelson/api/network';
import type { Context, Step } from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Attached } from './uplink.ts';

const REMINDED_AT_ANNOTATION = 'network.keelson.dev/reminded-at';
const PATIENCE_MS = 10_000;

/**
 * When a Vlan follows another of its name, Kube-OVN can handle the deletion last, and strike the new one off its
 * ProviderNetwork's list for good. Any edit of the Vlan has it listed again. Gives the time until the next look.
 */
export function remindOfVlan(ctx: Context<UnderlaySubnet>, { network, vlan }: Attached): Step<number | undefined> {
  const { metadata, status } = vlan;
  const isMissing = network.status?.ready && !status?.conflict && !network.status.vlans?.includes(metadata.name);
  if (!isMissing) return TE.right(undefined);
  const sinceMs = Date.now() - Date.parse(metadata.annotations?.[REMINDED_AT_ANNOTATION] ?? metadata.creationTimestamp);
  if (Math.abs(sinceMs) < PATIENCE_MS) return TE.right(PATIENCE_MS - sinceMs);
  const patch = { metadata: { annotations: { [REMINDED_AT_ANNOTATION]: new Date().toISOString() } } };
  return TE.as(
    ctx.call((client) => client.patch(kubeOvn.Vlan, metadata, patch)),
    PATIENCE_MS,
  );
}
