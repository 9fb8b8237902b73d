import { makeKind, type Body, type Kind } from '../kind.ts';
import type { KubeObject, NamespacedObject } from '../meta.ts';

type WireName<K> = K extends `_${infer Name}` ? Name : K;

/** A client-node model as it travels in JSON: times are strings, and `_from` is `from`. */
export type Wire<T> = T extends Date
  ? string
  : T extends (infer Item)[]
    ? readonly Wire<Item>[]
    : T extends object
      ? { readonly [K in keyof T as WireName<K>]: Wire<T[K]> }
      : T;

type Content<Model> = Omit<Wire<Model>, 'apiVersion' | 'kind' | 'metadata'>;

export type NamespacedKind<Model> = Kind<NamespacedObject & Content<Model>, Body & Content<Model>>;
export type ClusterKind<Model> = Kind<KubeObject & Content<Model>, Body & Content<Model>>;

// The API server stores built-in objects in typed form, so their fields need no second check.
function builtIn<T extends KubeObject, B extends Body>(
  apiVersion: string,
  kind: string,
  plural: string,
  namespaced: boolean,
): Kind<T, B> {
  const [version = '', group = ''] = apiVersion.split('/').reverse();
  return makeKind({ group, version, kind, plural, namespaced, fields: {} });
}

export function namespacedKind<Model>(apiVersion: string, kind: string, plural: string): NamespacedKind<Model> {
  return builtIn(apiVersion, kind, plural, true);
}

export function clusterKind<Model>(apiVersion: string, kind: string, plural: string): ClusterKind<Model> {
  return builtIn(apiVersion, kind, plural, false);
}
