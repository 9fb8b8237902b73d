import { conditionOf, type Kind } from '@keelson/api';
import { CustomResourceDefinition } from '@keelson/api/core';
import type { Client } from '@keelson/reconcile-kit';
import { crdText, waitFor } from '@keelson/testing';
import { parse } from 'yaml';

const standInLabel = 'e2e.keelson.local/stand-in';

const crdOf = (kind: Kind): { name: string } => ({ name: `${kind.plural}.${kind.group}` });

/** Whether the real neighbour has installed any of these kinds. */
export const hasRealNeighbour = async (client: Client, kinds: readonly Kind[]): Promise<boolean> => {
  const present = await Promise.all(kinds.map((kind) => client.get(CustomResourceDefinition, crdOf(kind))));
  return present.some((crd) => crd !== undefined && crd.metadata.labels?.[standInLabel] === undefined);
};

/** Installs the CRDs of a neighbour, and returns true, unless the cluster has the real one. */
export const installMissingKinds = async (client: Client, kinds: readonly Kind[]): Promise<boolean> => {
  if (await hasRealNeighbour(client, kinds)) return false;

  for (const kind of kinds) {
    const { metadata: original, spec } = parse(crdText(kind)) as CustomResourceDefinition;
    const metadata = { ...crdOf(kind), annotations: original.annotations, labels: { [standInLabel]: 'true' } };
    await client.apply(CustomResourceDefinition.draft({ metadata, spec }));
  }
  const isServed = (crd: CustomResourceDefinition): boolean => conditionOf(crd, 'Established')?.status === 'True';
  for (const kind of kinds) await waitFor(client, CustomResourceDefinition, crdOf(kind), isServed);
  return true;
};
