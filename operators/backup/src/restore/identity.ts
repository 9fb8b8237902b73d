// What must not be on two VMs at once. Each function gives its part without that, and says what it took away.

import { isRecord, parseJson, type StringMap } from '@keelson/api';
import type { InstanceSpec } from '@keelson/api/kubevirt';
import { DEFAULT_NETWORK_ANNOTATION, NETWORKS_ANNOTATION } from '@keelson/api/multus';
import * as ip from '@keelson/ip';
import { listed } from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';

export interface Changed<A> {
  readonly value: A;
  readonly notes: readonly string[];
}

/** Kube-OVN's, for any provider, and with or without an interface. */
const FIXED_ADDRESS = /\.kubernetes\.io\/(ip_address|mac_address)(\..+)?$/;
const ADDRESS_POOL = /\.kubernetes\.io\/ip_pool(\..+)?$/;
const MULTUS_SELECTIONS = [NETWORKS_ANNOTATION, DEFAULT_NETWORK_ANNOTATION];
const MULTUS_PINS = ['ips', 'mac', 'infiniband-guid', 'ipam-claim-reference'];

export function noteIf(applies: unknown, note: string): string[] {
  return applies ? [note] : [];
}

export function withoutFixedAddresses(annotations: StringMap = {}): Changed<StringMap> {
  const entries = Object.entries(annotations).map(([key, given]) => ({ key, given, kept: unpinned(key, given) }));
  const changed = entries.filter(({ given, kept }) => kept !== given).map(({ key }) => key);
  return {
    value: Object.fromEntries(entries.flatMap(({ key, kept }) => (kept === undefined ? [] : [[key, kept]]))),
    notes: noteIf(changed.length, `fixed addresses were removed from the annotations ${listed(changed, 12)}`),
  };
}

function unpinned(key: string, value: string): string | undefined {
  if (FIXED_ADDRESS.test(key)) return undefined;
  // A pool is either a list of addresses or the name of an IPPool.
  if (ADDRESS_POOL.test(key))
    return value.split(/[,;]/).some((item) => E.isRight(ip.parseAddress(item.trim()))) ? undefined : value;
  const selections = MULTUS_SELECTIONS.includes(key) ? E.toUnion(parseJson(value)) : undefined;
  if (!Array.isArray(selections)) return value;
  const bare = selections.map((selection: unknown) =>
    isRecord(selection)
      ? Object.fromEntries(Object.entries(selection).filter(([field]) => !MULTUS_PINS.includes(field)))
      : selection,
  );
  return JSON.stringify(bare) === JSON.stringify(selections) ? value : JSON.stringify(bare);
}

/** Any label may be what a Service selects by. Those that held the original's name are safe with the new one. */
export function withoutSharedLabels(labels: StringMap = {}, original: string, target: string): Changed<StringMap> {
  const renamed = Object.keys(labels).filter((key) => labels[key] === original && target.length <= 63);
  const dropped = Object.entries(labels).filter(([key]) => !renamed.includes(key));
  const shown = listed(
    dropped.map(([key, value]) => `${key}=${value}`),
    12,
  );
  return {
    value: Object.fromEntries(renamed.map((key) => [key, target])),
    notes: noteIf(
      dropped.length,
      `the pod labels ${shown} were removed, so that the original's Services do not select it; nor do NetworkPolicies that use them`,
    ),
  };
}

export function withoutMachineIdentity({ hostname, domain, ...rest }: InstanceSpec): Changed<InstanceSpec> {
  const { firmware, devices } = domain ?? {};
  const interfaces = devices?.interfaces?.map((nic) => ({ ...nic, macAddress: undefined }));
  const cloudInit = (rest.volumes ?? []).flatMap(
    (volume) => volume.cloudInitNoCloud ?? volume.cloudInitConfigDrive ?? [],
  );
  return {
    value: {
      ...rest,
      domain: domain && {
        ...domain,
        firmware: firmware && { ...firmware, uuid: undefined, serial: undefined },
        devices: devices && { ...devices, interfaces },
      },
    },
    notes: [
      ...noteIf(hostname, `the hostname ${hostname} was removed`),
      ...noteIf(firmware?.uuid ?? firmware?.serial, 'the firmware UUID and serial are new'),
      ...noteIf(
        devices?.interfaces?.some(({ macAddress }) => macAddress),
        'MAC addresses were removed; a guest that finds its interfaces by them needs its network configuration changed',
      ),
      ...noteIf(cloudInit.length, 'cloud-init sees a new instance, and runs its first-boot steps again'),
      ...noteIf(
        cloudInit.some((source) => source.networkData ?? source.networkDataBase64 ?? source.networkDataSecretRef),
        "cloud-init's network data is unchanged: a static address in it collides with the original's",
      ),
    ],
  };
}
