import * as kubeOvn from '@keelson/api/kube-ovn';
import { allOf, index, invalid, nothingToDo, unless, type Reader, type Step } from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { routerNetworks, type Settings } from '../settings.ts';
import { find } from './owners.ts';
import type { NameRules } from './real-names.ts';
import { allSubnets, foreignVpcs, ours } from './sources.ts';

/** Vpcs and Subnets share one set of names in OVN. The platform's are kept free even before they exist. */
export function datapathNameRules(settings: Settings, kind: 'Vpc' | 'Subnet'): NameRules {
  const reserved = [kubeOvn.DEFAULT_VPC, kubeOvn.DEFAULT_SUBNET, settings.natSubnet, ...routerNetworks(settings)];
  return { maxLength: 63, isReserved: (name) => reserved.includes(name) || (kind === 'Subnet' && /^\d/.test(name)) };
}

export const datapathPool = (name: string): string => `datapath ${name}`;

export function isDatapathNameFree(reader: Reader, name: string, kind: 'Vpc' | 'Subnet'): Step<boolean> {
  const rivals =
    kind === 'Vpc'
      ? [reader.get(allSubnets, name)]
      : [reader.get(ours(kubeOvn.Vpc), name), reader.get(foreignVpcs, name)];
  return pipe(
    allOf(rivals),
    TE.map((found) => found.every((rival) => rival === undefined)),
  );
}

/**
 * Kube-OVN names the two ports of a link by joining the names of its ends, and those names are global.
 * `a` + `b-c` and `a-b` + `c` would be one port, which the later link takes over.
 */
const portsBetween = (one: string, other: string): string[] => [`${one}-${other}`, `${other}-${one}`];

export const portPools = (one: string, other: string): string[] =>
  portsBetween(one, other).map((port) => `port ${port}`);

/** The peers and external networks that a Vpc is linked to. */
function linksOf({ spec }: kubeOvn.Vpc): string[] {
  return [
    ...(spec.vpcPeerings ?? []).flatMap(({ remoteVpc }) => remoteVpc ?? []),
    ...(spec.extraExternalSubnets ?? []),
  ];
}

const subnetsByPort = index(allSubnets, ({ metadata, spec }) =>
  spec.vpc ? portsBetween(spec.vpc, metadata.name) : [],
);
const vpcsByPort = index(ours(kubeOvn.Vpc), (vpc) =>
  linksOf(vpc).flatMap((end) => portsBetween(vpc.metadata.name, end)),
);

/** Whether a link between these two would take no other link's port. */
export function arePortsFree(reader: Reader, one: string, other: string): Step<boolean> {
  const holders = portsBetween(one, other).flatMap((port) => [
    find(reader, subnetsByPort, port),
    find(reader, vpcsByPort, port),
  ]);
  return pipe(
    allOf(holders),
    TE.map((found) => found.flat().every(({ metadata }) => metadata.name === one || metadata.name === other)),
  );
}

/** For a link from a Vpc to a peer or an external network, whose ends have their names already. */
export function requirePorts(
  reader: Reader,
  vpc: string,
  end: string,
  live: kubeOvn.Vpc | undefined,
  description: string,
): Step<unknown> {
  if (live && linksOf(live).includes(end)) return nothingToDo;
  const message = `the link to ${description} would take the name of another network's OVN port; give this VPC another name`;
  return pipe(
    arePortsFree(reader, vpc, end),
    TE.flatMap((free) => unless(free, invalid('PortNameTaken', message))),
  );
}
