import type { AcceptPrefix, ListedVpc, ResolvedVpc } from '@keelson/api/edge-router';
import * as ip from '@keelson/ip';
import * as E from 'fp-ts/lib/Either.js';
import { cidrOf, parseIPv4Cidr } from '../shared/prefixes.ts';
import { listOf, parseSwitch, type Annotations } from './annotations.ts';

/** Collects mistakes, so that planning can go on with a safe value in place of each. */
export class Mistakes {
  readonly all: string[] = [];

  add(message: string): void {
    this.all.push(message);
  }

  or<A>(parsed: ip.Parsed<A>, safe: NoInfer<A>): A {
    if (E.isRight(parsed)) return parsed.right;
    this.add(parsed.left);
    return safe;
  }
}

export function canonicalCidrs(texts: readonly string[] = []): string[] {
  return [...new Set(texts.map((text) => cidrOf(text).toString()))];
}

export function usablePrefixes(entries: readonly AcceptPrefix[], field: string, mistakes: Mistakes): AcceptPrefix[] {
  return entries.flatMap(({ cidr: text, allowedPrefixLength }) => {
    const cidr = cidrOf(text);
    if (!allowedPrefixLength) return [{ cidr: cidr.toString() }];
    if (allowedPrefixLength >= cidr.prefixLength && allowedPrefixLength <= 32) {
      return [{ cidr: cidr.toString(), allowedPrefixLength }];
    }
    mistakes.add(`${field}: ${text} is dropped; its allowedPrefixLength must be from ${cidr.prefixLength} to 32`);
    return [];
  });
}

type Egress = Pick<ResolvedVpc, 'egressToSource' | 'egressToSourceBySubnet'>;

export function egressOf(listed: ListedVpc | undefined, replicas: number, mistakes: Mistakes): Egress {
  const usable = Object.entries(listed?.egressToSourceBySubnet ?? {}).flatMap(([key, addresses]) => {
    const parsed = parseIPv4Cidr(key);
    const refuse = (cause: string): [] => {
      mistakes.add(`spec.vpcs.list[${listed?.name}].egressToSourceBySubnet[${ip.quote(key)}] is not applied: ${cause}`);
      return [];
    };
    if (E.isLeft(parsed)) return refuse(parsed.left);
    if (parsed.right.toString() !== key) return refuse(`write it as ${parsed.right.toString()}`);
    if (addresses.length < replicas) return refuse(`give an address for each of the ${replicas} replicas`);
    return [[key, addresses.slice(0, replicas)] as const];
  });
  return {
    egressToSource: listed?.egressToSource || undefined,
    egressToSourceBySubnet: usable.length > 0 ? Object.fromEntries(usable) : undefined,
  };
}

type Switches = Pick<ResolvedVpc, 'egressEnabled' | 'apiServerProxy' | 'apiServerProxySubnets'>;

export function switchesOf(annotations: Annotations, mistakes: Mistakes): Switches {
  const wantsProxy = mistakes.or(annotations.read('apiserver-proxy', parseSwitch), false);
  const sources = annotations.read('apiserver-proxy-subnets', listOf(parseIPv4Cidr));
  // An unreadable list must not open the proxy to every subnet.
  const apiServerProxy = (wantsProxy && E.isRight(sources)) || undefined;
  const subnets = mistakes.or(sources, undefined);
  return {
    egressEnabled: mistakes.or(annotations.read('egress-enabled', parseSwitch), true) === false ? undefined : true,
    apiServerProxy,
    apiServerProxySubnets: apiServerProxy && subnets?.length ? subnets : undefined,
  };
}
