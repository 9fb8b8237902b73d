import type { AcceptPrefix } from '@keelson/api/edge-router';
import type * as ip from '@keelson/ip';
import { cidrOf } from '../shared/prefixes.ts';

export interface PrefixList {
  readonly name: string;
  readonly entries: readonly { readonly seq: number; readonly cidr: ip.Cidr; readonly le: number | undefined }[];
}

/** The last sequence number is the closing `deny`'s. */
const SEQUENCE_NUMBERS = 2 ** 32 - 2;

/**
 * An entry's number comes from its content. Numbered by position, an insertion would have the reload delete and add
 * every later entry, and their routes would flap.
 */
function prefixList(name: string, wanted: readonly { cidr: ip.Cidr; upTo: number }[]): PrefixList {
  const bySeq = new Map<number, PrefixList['entries'][number]>();
  for (const { cidr, upTo } of new Map(
    wanted.map((entry) => [`${entry.cidr.toString()} ${entry.upTo}`, entry]),
  ).values()) {
    let seq = ((Number(cidr.first) * 1089 + cidr.prefixLength * 33 + upTo) % SEQUENCE_NUMBERS) + 1;
    while (bySeq.has(seq)) seq = (seq % SEQUENCE_NUMBERS) + 1;
    bySeq.set(seq, { seq, cidr, le: upTo > cidr.prefixLength ? upTo : undefined });
  }
  return { name, entries: [...bySeq.values()] };
}

/** Accepts the networks and everything inside them. */
export function speakerList(name: string, cidrs: readonly ip.Cidr[]): PrefixList {
  return prefixList(
    name,
    cidrs.map((cidr) => ({ cidr, upTo: 32 })),
  );
}

export function fabricList(name: string, accepted: readonly AcceptPrefix[]): PrefixList {
  return prefixList(
    name,
    accepted.map(({ cidr: text, allowedPrefixLength }) => {
      const cidr = cidrOf(text);
      return { cidr, upTo: allowedPrefixLength || cidr.prefixLength };
    }),
  );
}
