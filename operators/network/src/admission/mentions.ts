import type { StringMap } from '@keelson/api';
import { DEFAULT_NETWORK_ANNOTATION, NETWORKS_ANNOTATION, parseNetworks } from '@keelson/api/multus';
import * as ip from '@keelson/ip';
import * as E from 'fp-ts/lib/Either.js';

/** Something outside a workload that the workload names. */
export type Mention = { readonly field: string } & (
  | { readonly kind: 'Subnet' | 'Vpc' | 'SecurityGroup' | 'IPPool'; readonly name: string }
  | { readonly kind: 'NetworkAttachmentDefinition'; readonly name: string; readonly namespace: string }
  /** A Kube-OVN feature whose objects have no owner that could be checked. */
  | { readonly kind: 'Platform' }
  | { readonly kind: 'Unreadable'; readonly problem: string }
);

const NAMING_SUFFIXES = {
  logical_switch: 'Subnet',
  logical_router: 'Vpc',
  vpc: 'Vpc',
  security_groups: 'SecurityGroup',
  ip_pool: 'IPPool',
  service_external_ip_from_subnet: 'Subnet',
} as const;
const PLATFORM_SUFFIXES = [
  'vip',
  'aaps',
  'eip',
  'snat',
  'north_gateway',
  'vpc_nat_gw',
  'switch_lb_vip',
  'attachmentprovider',
];

/** Matches, in JavaScript and in CEL, the key of every annotation that can name something. */
export const NAMING_KEYS = `[.]kubernetes[.]io/(${[...Object.keys(NAMING_SUFFIXES), ...PLATFORM_SUFFIXES].join('|')})$|^(${NETWORKS_ANNOTATION}|${DEFAULT_NETWORK_ANNOTATION})$`;
const NAMING_KEY = new RegExp(NAMING_KEYS);

/** Where Multus looks for a default network that is named without a namespace. */
const MULTUS_NAMESPACE = 'kube-system';

export function mentionsInAnnotations(path: string, annotations: StringMap = {}, namespace: string): Mention[] {
  return Object.entries(annotations).flatMap(([key, value]): Mention[] => {
    if (!NAMING_KEY.test(key) || value.trim() === '') return [];
    const field = `${path}[${key}]`;
    if (key === NETWORKS_ANNOTATION) return attachments(field, value, namespace);
    if (key === DEFAULT_NETWORK_ANNOTATION) return attachments(field, value, MULTUS_NAMESPACE);

    const [, kind] = Object.entries(NAMING_SUFFIXES).find(([suffix]) => key.endsWith(`/${suffix}`)) ?? [];
    if (!kind) return [{ field, kind: 'Platform' }];
    const names = value.split(/[,;]/).map((name) => name.trim());
    return names
      .filter((name) => name !== '' && (kind !== 'IPPool' || E.isLeft(ip.parseAddress(name))))
      .map((name) => ({ field, kind, name }));
  });
}

export function attachments(field: string, text: string, defaultNamespace: string): Mention[] {
  const parsed = parseNetworks(text, defaultNamespace);
  if (E.isLeft(parsed)) return [{ field, kind: 'Unreadable', problem: parsed.left }];
  return parsed.right.map(({ name, namespace }) => ({ field, kind: 'NetworkAttachmentDefinition', name, namespace }));
}

/** The providers in a CNI configuration, at any depth. Go reads JSON keys without regard to case. */
export function providersIn(config: unknown): string[] {
  if (typeof config !== 'object' || config === null) return [];
  return Object.entries(config).flatMap(([key, value]) =>
    key.toLowerCase() === 'provider' && typeof value === 'string' ? [value] : providersIn(value),
  );
}
