import * as E from 'fp-ts/lib/Either.js';
import { neighbourKind, type ObjectOf } from '../kind.ts';
import * as s from '../schema/index.ts';

export const NetworkAttachmentDefinition = neighbourKind({
  group: 'k8s.cni.cncf.io',
  version: 'v1',
  kind: 'NetworkAttachmentDefinition',
  plural: 'network-attachment-definitions',
  namespaced: true,
  spec: s.object({ config: s.string().optional() }),
});
export type NetworkAttachmentDefinition = ObjectOf<typeof NetworkAttachmentDefinition>;

export const NETWORKS_ANNOTATION = 'k8s.v1.cni.cncf.io/networks';
export const NETWORK_STATUS_ANNOTATION = 'k8s.v1.cni.cncf.io/network-status';
export const DEFAULT_NETWORK_ANNOTATION = 'v1.multus-cni.io/default-network';

export interface NetworkSelection {
  readonly name: string;
  readonly namespace: string;
  readonly interface?: string;
}

const optionalText = s.string().optional();
const selections = s.array(s.object({ name: s.string(), namespace: optionalText, interface: optionalText }));
const SHORT_FORM = /^(?:([^/@\s]*)\s*\/\s*)?([^/@\s]+)(?:\s*@\s*([^/@\s]+))?$/;

/** Reads either form of a networks annotation: a JSON list, or `namespace/name@interface` with commas between. */
export function parseNetworks(text: string, defaultNamespace: string): E.Either<string, readonly NetworkSelection[]> {
  if (text.trim() === '') return E.right([]);
  if (/[[{"]/.test(text)) return parseJsonForm(text, defaultNamespace);
  return E.traverseArray((item: string) => {
    const [, namespace, name, nic] = SHORT_FORM.exec(item.trim()) ?? [];
    return name === undefined
      ? E.left('write each network as name, namespace/name or namespace/name@interface')
      : E.right({ name, namespace: namespace || defaultNamespace, interface: nic });
  })(text.split(','));
}

function parseJsonForm(text: string, defaultNamespace: string): E.Either<string, readonly NetworkSelection[]> {
  const parsed = E.tryCatch((): unknown => JSON.parse(text), String);
  const decoded = E.flatMap(parsed, (json) => selections.decode(json));
  if (E.isLeft(decoded)) return E.left('write a JSON list of objects that each have a name');
  // Go matches JSON keys without regard to case, so Multus would obey a "Namespace" that we overlook.
  const disguised = (key: string): boolean => /^name(space)?$/iu.test(key) && key !== 'name' && key !== 'namespace';
  if (decoded.right.some((item) => Object.keys(item).some(disguised))) {
    return E.left('write the keys name and namespace in lower case');
  }
  return E.right(decoded.right.map((item) => ({ ...item, namespace: item.namespace || defaultNamespace })));
}
