import { ownerOf, type KubeObject } from '@keelson/api';
import { Namespace } from '@keelson/api/core';
import * as kubeOvn from '@keelson/api/kube-ovn';
import { ADDRESS_LIMIT_ANNOTATION } from '@keelson/api/network';
import { allOf, index, unless, waiting, type Reader, type Step } from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { find } from './owners.ts';
import { ours } from './sources.ts';

const namespaceOf = (child: KubeObject): string[] => [ownerOf(child)?.namespace ?? []].flat();
const ovnEipsByNamespace = index(ours(kubeOvn.OvnEip), namespaceOf);
const iptablesEipsByNamespace = index(ours(kubeOvn.IptablesEIP), namespaceOf);

export const ADDRESS_LIMIT_READS = [Namespace, ours(kubeOvn.OvnEip), ours(kubeOvn.IptablesEIP)];

export const addressPool = (namespace: string): string => `addresses ${namespace}`;

/** Call it inside `addressPool`, just before an address is asked for. Lowering a limit takes no address away. */
export function withinAddressLimit(reader: Reader, namespace: string, defaultLimit: number): Step<unknown> {
  return pipe(
    allOf([
      reader.get(Namespace, namespace),
      find(reader, ovnEipsByNamespace, namespace),
      find(reader, iptablesEipsByNamespace, namespace),
    ]),
    TE.flatMap(([home, eips, elasticIps]) => {
      const override = home?.metadata.annotations?.[ADDRESS_LIMIT_ANNOTATION]?.trim() ?? '';
      const limit = /^\d+$/.test(override) ? Number(override) : defaultLimit;
      const fix = `delete an EIp or ElasticIP, or have the namespace's annotation ${ADDRESS_LIMIT_ANNOTATION} set to a higher whole number`;
      const failure = waiting('AddressLimitReached', `this namespace may hold ${limit} external addresses; ${fix}`);
      return unless(eips.length + elasticIps.length < limit, failure);
    }),
  );
}
