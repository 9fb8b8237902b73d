import type { Span } from './address.ts';
import { parseCidr } from './cidr.ts';
import { overlaps } from './span.ts';
import { orThrow } from './text.ts';

export type SpecialUse = 'unspecified' | 'loopback' | 'link-local' | 'multicast' | 'broadcast';

const SPECIAL_NETWORKS: readonly (readonly [SpecialUse, string])[] = [
  ['unspecified', '0.0.0.0/32'],
  ['unspecified', '::/128'],
  ['loopback', '127.0.0.0/8'],
  ['loopback', '::1/128'],
  ['link-local', '169.254.0.0/16'],
  ['link-local', 'fe80::/10'],
  ['multicast', '224.0.0.0/4'],
  ['multicast', 'ff00::/8'],
  ['broadcast', '255.255.255.255/32'],
];

const special = SPECIAL_NETWORKS.map(([use, text]) => ({ use, cidr: orThrow(parseCidr(text)) }));

/** Why some address in `span` cannot be an ordinary host's, or undefined when all can. */
export const specialUse = (span: Span): SpecialUse | undefined => special.find(({ cidr }) => overlaps(cidr, span))?.use;
