// How kcp's api-syncagent marks an object that it has copied from a workspace to this cluster.

import type { DraftMeta } from '@keelson/api';

export const SYNC_AGENT_PREFIX = 'syncagent.kcp.io/';

export function isFromWorkspace({ labels = {} }: DraftMeta): boolean {
  return `${SYNC_AGENT_PREFIX}remote-object-cluster` in labels;
}

/** Early releases of the agent kept these in labels. */
function remote(field: 'name' | 'namespace', { annotations, labels }: DraftMeta): string | undefined {
  const key = `${SYNC_AGENT_PREFIX}remote-object-${field}`;
  return annotations?.[key] ?? labels?.[key];
}

/** The agent may give the copy another name and namespace than the user chose. */
export function nameForUser(metadata: DraftMeta): string {
  return remote('name', metadata) ?? metadata.name;
}

export function namespaceForUser(metadata: DraftMeta): string | undefined {
  return isFromWorkspace(metadata) ? remote('namespace', metadata) : metadata.namespace;
}
