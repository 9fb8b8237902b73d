import type { SeenRequest } from '../api-proxy.ts';

/** A write that changes the cluster. A dry run stores nothing, and Events are only a courtesy. */
export function stores({ write, path, query }: SeenRequest): boolean {
  return write && !query.has('dryRun') && !path.includes('/events');
}

/** The name of the object that a request changes, if it is in this namespace. */
export function writtenIn(namespace: string, request: SeenRequest): string | undefined {
  return stores(request) ? request.path.split(`/namespaces/${namespace}/`)[1]?.split('/')[1] : undefined;
}
