import { byAge, isDeleting, isOwnedByKind, keyOf, ownerOf } from '@keelson/api';
import { Subnet } from '@keelson/api/network';
import { allOf, index, type Reader, type Step } from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { describe, find } from './owners.ts';
import { subnetsByBoundNamespace } from './sources.ts';

/** Subnets that ask to be their namespace's default, by namespace and by `namespace/vpcRef`. */
export const defaultCandidates = index(Subnet, (subnet) => {
  const { namespace } = subnet.metadata;
  const asks = subnet.spec.namespaceDefault && !isDeleting(subnet);
  return asks ? [namespace, keyOf({ namespace, name: subnet.spec.vpcRef })] : [];
});

export interface NamespaceDefault {
  readonly description: string;
  /** Absent when the holder is not a Subnet of this namespace. */
  readonly subnet?: string;
}

/** What new pods of a namespace land on: the subnet that binds it already, or else the oldest that asks to. */
export function namespaceDefaultOf(reader: Reader, namespace: string): Step<NamespaceDefault | undefined> {
  return pipe(
    allOf([find(reader, subnetsByBoundNamespace, namespace), reader.lookup(defaultCandidates, namespace)]),
    TE.map(([[bound], candidates]) => {
      if (bound && isOwnedByKind(bound, Subnet)) return { description: describe(bound), subnet: ownerOf(bound)?.name };
      if (bound) return { description: `Kube-OVN Subnet ${bound.metadata.name}` };
      const subnet = candidates.toSorted(byAge)[0]?.metadata.name;
      return subnet === undefined ? undefined : { description: `Subnet ${subnet}`, subnet };
    }),
  );
}
