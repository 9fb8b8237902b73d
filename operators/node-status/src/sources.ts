import type { ObjectMeta } from '@keelson/api';
import { Node } from '@keelson/api/core';
import { NODE_INDEX_ANNOTATION, RouterNodeConfigurationStatus } from '@keelson/api/node-status';
import { OWN_NAMESPACE, watched } from '@keelson/reconcile-kit';

/** A Node's status changes all the time, and is large. Only these parts of it matter here. */
export function trimNode({ apiVersion, kind, metadata, status }: Node): Node {
  const index = metadata.annotations?.[NODE_INDEX_ANNOTATION];
  const kept: ObjectMeta = { ...metadata, annotations: index === undefined ? {} : { [NODE_INDEX_ANNOTATION]: index } };
  return { apiVersion, kind, metadata: kept, status: { addresses: status?.addresses } };
}

export const nodes = watched(Node, { trim: trimNode });
export const statuses = watched(RouterNodeConfigurationStatus, { namespace: OWN_NAMESPACE });

/** The index in the annotation of a Node or of its status, if that is a plain whole number. */
export function indexOn({ metadata }: { readonly metadata: ObjectMeta }): number | undefined {
  const text = metadata.annotations?.[NODE_INDEX_ANNOTATION]?.trim() ?? '';
  return /^(0|[1-9]\d{0,5})$/.test(text) ? Number(text) : undefined;
}
