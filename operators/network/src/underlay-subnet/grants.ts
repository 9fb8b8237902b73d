import { ownerId, ownerIdOf } from '@keelson/api';
import { Namespace } from '@keelson/api/core';
import { ACCEPT_UNDERLAYS_LABEL, isProjectNamespace, UnderlaySubnet } from '@keelson/api/network';
import { allOf, failWith, invalid, unless, type Reader, type Step } from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { Settings } from '../settings.ts';
import { find } from '../shared/owners.ts';
import { subnetsByBoundNamespace } from '../shared/sources.ts';

/** An underlay can take a node's uplink or join somebody's VLAN, so a Project needs a grant for each NIC. */
export function requireGrant(
  reader: Reader,
  { metadata, spec }: UnderlaySubnet,
  grants: Settings['underlayGrants'],
): Step<unknown> {
  const isGranted = (nic: string): boolean =>
    grants.some(
      (grant) =>
        grant.namespace === metadata.namespace && grant.interface === nic && grant.vlanIDs.includes(spec.vlanID),
    );
  const refused = [spec.defaultInterface, ...(spec.customInterfaces ?? []).map((custom) => custom.interface)].find(
    (nic) => !isGranted(nic),
  );
  const message = `spec.vlanID: this Project may not use VLAN ${spec.vlanID} on ${refused}; an administrator can grant it in the chart value underlayGrants`;
  return pipe(
    reader.require(Namespace, metadata.namespace),
    TE.flatMap((home) =>
      unless(refused === undefined || !isProjectNamespace(home), invalid('UnderlayNotGranted', message)),
    ),
  );
}

/** Binding a namespace captures its new pods, so any but the underlay's own must have asked for it. */
export function requireConsent(reader: Reader, { metadata }: UnderlaySubnet, namespace: string): Step<string> {
  const label = `${ACCEPT_UNDERLAYS_LABEL}=${metadata.namespace}`;
  return pipe(
    allOf([reader.get(Namespace, namespace), find(reader, subnetsByBoundNamespace, namespace)]),
    TE.flatMap(([target, bound]) => {
      if (
        namespace !== metadata.namespace &&
        target?.metadata.labels?.[ACCEPT_UNDERLAYS_LABEL] !== metadata.namespace
      ) {
        return failWith(
          invalid(
            'NamespaceNotConsenting',
            `spec.namespaces: ${namespace} is not bound until it has the label ${label}`,
          ),
        );
      }
      const message = `spec.namespaces: ${namespace} is not bound, because another subnet is its default; remove it from the list`;
      return unless(
        bound.every((subnet) => ownerIdOf(subnet) === ownerId(UnderlaySubnet, metadata)),
        invalid('NamespaceDefaultTaken', message),
      );
    }),
    TE.as(namespace),
  );
}
