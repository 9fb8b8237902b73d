import type { NamespacedObject, StringMap } from '@keelson/api';
import { COMPONENT_LABEL, INSTANCE_LABEL, NAME_LABEL, type LabelSelector } from '@keelson/api/core';

export const ANNOTATION_PREFIX = 'ovn.openstack.c5c3.io';

/** Matches every pod and Job that one of our kinds gave rise to. */
export const OUR_WORKLOADS: LabelSelector = {
  matchExpressions: [{ key: NAME_LABEL, operator: 'In', values: ['ovncentral', 'ovnchassis', 'ovnrestore'] }],
};

export type Owner = NamespacedObject & { readonly spec: { readonly targetClusterRef?: { readonly name: string } } };

/** Both the labels of a component and its selector. */
export function labelsOf({ kind, metadata, spec }: Owner, component: string): StringMap {
  // On another cluster these stand in for the owner reference, for whoever looks.
  const remote = spec.targetClusterRef && {
    'openstack.c5c3.io/owner-kind': kind,
    'openstack.c5c3.io/owner-name': metadata.name,
    'openstack.c5c3.io/owner-namespace': metadata.namespace,
  };
  return { [NAME_LABEL]: kind.toLowerCase(), [INSTANCE_LABEL]: metadata.name, [COMPONENT_LABEL]: component, ...remote };
}

export function childName(owner: NamespacedObject, suffix: string): string {
  return `${owner.metadata.name}-${suffix}`;
}

export function childMeta(owner: Owner, component: string, suffix = component): { name: string; labels: StringMap } {
  return { name: childName(owner, suffix), labels: labelsOf(owner, component) };
}

/** The same text for a component's labels and for every object that carries them. */
export function componentKey(namespace: string, labels: StringMap = {}): string {
  return [namespace, labels[NAME_LABEL], labels[INSTANCE_LABEL], labels[COMPONENT_LABEL]].join('/');
}
