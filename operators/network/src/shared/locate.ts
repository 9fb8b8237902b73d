import { isDeleting, isOwnedByKind, ownerId, ownerOf } from '@keelson/api';
import { Subnet, VPC } from '@keelson/api/network';
import * as ip from '@keelson/ip';
import { allOf, invalid, nothingToDo, waiting, type Reader, type Step } from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { overlapSearch } from './cidr-index.ts';
import { VPCS } from './references.ts';
import { allSubnets } from './sources.ts';

const subnetsAround = overlapSearch(allSubnets, (subnet) =>
  isOwnedByKind(subnet, Subnet) && !isDeleting(subnet) ? ownerOf(subnet)?.namespace : undefined,
);

/** The real name of the namespace's VPC that holds an address. Where several do, the namespace's default one wins. */
export function vpcHolding(reader: Reader, namespace: string, address: ip.Address, vpcRef?: string): Step<string> {
  const named = vpcRef ? reader.lookup(VPCS.children, ownerId(VPC, { namespace, name: vpcRef })) : nothingToDo;
  return pipe(
    allOf([subnetsAround(reader, namespace, [new ip.Cidr(address)]), named]),
    TE.flatMap(([around, vpcs]) => {
      const subnets = around.filter(({ spec }) => !vpcs || spec.vpc === vpcs[0]?.metadata.name);
      const chosen =
        subnets.length === 1 ? subnets[0] : subnets.find(({ spec }) => spec.namespaces?.includes(namespace));
      if (chosen?.spec.vpc) return TE.right(chosen.spec.vpc);
      return TE.left(
        subnets.length === 0
          ? waiting(
              'SubnetNotFound',
              `waiting for a Subnet of ${vpcRef ? `VPC ${vpcRef}` : 'this namespace'} that holds ${String(address)}`,
            )
          : invalid(
              'AmbiguousAddress',
              `several VPCs of this namespace hold ${String(address)}; an FIp can choose with spec.vpcRef`,
            ),
      );
    }),
  );
}
