import type { Draft } from '@keelson/api';
import * as ovn from '@keelson/api/kube-ovn';
import type { ParsedSecurityGroup, ParsedSecurityRule, SecurityGroup } from '@keelson/api/network';

export function remotesOf({ ingress, egress }: ParsedSecurityGroup): string[] {
  return [...new Set([...ingress, ...egress].flatMap(({ remote }) => ('group' in remote ? remote.group : [])))];
}

/**
 * Kube-OVN rejects a whole group that names a missing one. A missing group has no members, so leaving out the rules
 * about it changes no verdict, and lets two groups that name each other come into being.
 */
export function planSecurityGroup(
  { spec }: SecurityGroup,
  parsed: ParsedSecurityGroup,
  name: string,
  realNames: ReadonlyMap<string, string>,
): Draft<ovn.SecurityGroup> {
  const translate = ({ remote, ports, ...rest }: ParsedSecurityRule): ovn.SecurityGroupRule[] => {
    if ('cidr' in remote) return [{ ...rest, ...ports, remoteType: 'address', remoteAddress: String(remote.cidr) }];
    const remoteSecurityGroup = realNames.get(remote.group);
    return remoteSecurityGroup ? [{ ...rest, ...ports, remoteType: 'securityGroup', remoteSecurityGroup }] : [];
  };
  return ovn.SecurityGroup.draft({
    metadata: { name },
    spec: {
      allowSameGroupTraffic: spec.allowSameGroupTraffic ?? false,
      ingressRules: parsed.ingress.flatMap(translate),
      egressRules: parsed.egress.flatMap(translate),
    },
  });
}

export function realRemotesOf({ spec }: ovn.SecurityGroup): string[] {
  const rules = [...(spec.ingressRules ?? []), ...(spec.egressRules ?? [])];
  return [...new Set(rules.flatMap(({ remoteSecurityGroup }) => remoteSecurityGroup || []))];
}

export function withoutRulesAbout(
  { metadata, spec }: ovn.SecurityGroup,
  remotes: readonly string[],
): Draft<ovn.SecurityGroup> {
  const keep = ({ remoteSecurityGroup = '' }: ovn.SecurityGroupRule): boolean => !remotes.includes(remoteSecurityGroup);
  return ovn.SecurityGroup.draft({
    metadata: { name: metadata.name },
    spec: {
      allowSameGroupTraffic: spec.allowSameGroupTraffic ?? false,
      ingressRules: spec.ingressRules?.filter(keep) ?? [],
      egressRules: spec.egressRules?.filter(keep) ?? [],
    },
  });
}
