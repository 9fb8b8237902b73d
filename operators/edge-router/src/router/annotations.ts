import type { DraftMeta } from '@keelson/api';
import { ANNOTATION_PREFIX, MAX_PREFIXES } from '@keelson/api/edge-router';
import * as ip from '@keelson/ip';
import * as E from 'fp-ts/lib/Either.js';

/** Two zones cannot share these, so once one is zoned, none falls back to its plain form. */
const ATTACHMENT_KEYS = ['nad-name', 'vlan-id', 'local-ips', 'peer-ip', 'service-peer-ip'] as const;
const POLICY_KEYS = [
  'default-peer-ip',
  'peer-asn',
  'service-peer-asn',
  'local-asn',
  'accept-prefixes',
  'fabric-accept-prefixes',
] as const;
export type Key =
  | (typeof ATTACHMENT_KEYS)[number]
  | (typeof POLICY_KEYS)[number]
  | 'egress-enabled'
  | 'apiserver-proxy'
  | 'apiserver-proxy-subnets';

const isAttachmentKey = (key: string): boolean => ATTACHMENT_KEYS.some((known) => known === key);
const isZonable = (key: string): boolean => isAttachmentKey(key) || POLICY_KEYS.some((known) => known === key);

/** A VPC's routing annotations, as the router of one zone reads them. */
export class Annotations {
  readonly #values = new Map<string, string>();
  readonly #zoned: { readonly zone: string; readonly key: string }[] = [];
  readonly #zone: string | undefined;

  /** Of a VPC that is not `trusted`, only `egress-enabled` is read. */
  constructor({ annotations = {} }: DraftMeta, zone: string | undefined, trusted: boolean) {
    this.#zone = zone || undefined;
    for (const [name, value] of Object.entries(annotations)) {
      const key = name.slice(ANNOTATION_PREFIX.length);
      if (!name.startsWith(ANNOTATION_PREFIX) || !(trusted || key === 'egress-enabled')) continue;
      this.#values.set(key, value);
      const dot = key.lastIndexOf('.');
      if (dot > 0 && isZonable(key.slice(dot + 1)))
        this.#zoned.push({ zone: key.slice(0, dot), key: key.slice(dot + 1) });
    }
  }

  /** Why the VPC is not for this router, if it is not. */
  get zoneMismatch(): 'ZoneRequired' | 'OtherZone' | undefined {
    if (this.#zone === undefined) return this.#zoned.length > 0 ? 'ZoneRequired' : undefined;
    const zones = this.#zoned.filter(({ key }) => isAttachmentKey(key)).map(({ zone }) => zone);
    return zones.length > 0 && !zones.includes(this.#zone) ? 'OtherZone' : undefined;
  }

  /** Undefined when the annotation is absent. A complaint names it in full. */
  read<A>(key: Key, parse: (text: string) => ip.Parsed<A>): ip.Parsed<A | undefined> {
    const fallsBack = !isAttachmentKey(key) || !this.#zoned.some((zoned) => isAttachmentKey(zoned.key));
    const names = [...(this.#zone && isZonable(key) ? [`${this.#zone}.${key}`] : []), ...(fallsBack ? [key] : [])];
    const name = names.find((candidate) => this.#values.has(candidate));
    if (name === undefined) return E.right(undefined);
    const parsed = parse(this.#values.get(name) ?? '');
    return E.mapLeft((cause: string) => `annotation ${ANNOTATION_PREFIX}${name}: ${cause}`)(parsed);
  }
}

/** Values with commas between, as canonical text. */
export const listOf =
  (parse: (text: string) => ip.Parsed<ip.Address | ip.Cidr>, most = MAX_PREFIXES) =>
  (text: string): ip.Parsed<readonly string[]> =>
    text.split(',', most + 1).length > most
      ? E.left(`it may list at most ${most} entries`)
      : E.map((values: readonly (ip.Address | ip.Cidr)[]) => values.map(String))(ip.parseList(text, parse));

export function parseSwitch(text: string): ip.Parsed<boolean> {
  const word = text.trim().toLowerCase();
  return word === 'true' || word === 'false'
    ? E.right(word === 'true')
    : E.left(`${ip.quote(text)}: write true or false`);
}
