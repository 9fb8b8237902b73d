import { isDeleting, keyOf, type NamespacedObject } from '@keelson/api';
import { Namespace, type Service } from '@keelson/api/core';
import { FIp, isProjectNamespace, VPC, type EIp, type EIpOwner } from '@keelson/api/network';
import { allOf, index, type Reader, type Step } from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { bindingOfFip } from '../fip/binding.ts';
import { bindingOfService, isLoadBalancer, services } from '../load-balancer/binding.ts';
import type { Binding, Claim } from './ownership.ts';

const ofVpc = ({ spec }: VPC): Binding | undefined => spec.egress && { eip: spec.egress.eipRef };
const ofService = (service: Service): Binding | undefined =>
  isLoadBalancer(service) ? E.getOrElseW(() => undefined)(bindingOfService(service)) : undefined;

const keysOf =
  <T extends NamespacedObject>(bindingOf: (object: T) => Binding | undefined) =>
  (object: T): string[] => {
    const binding = isDeleting(object) ? undefined : bindingOf(object);
    return binding ? [keyOf({ namespace: object.metadata.namespace, name: binding.eip })] : [];
  };

export const vpcsByEip = index(VPC, keysOf(ofVpc));
export const servicesByEip = index(services, keysOf(ofService));
const fipsByEip = index(FIp, keysOf(bindingOfFip));

/** Everything in its namespace that asks for an EIp. */
export function claimsOn(reader: Reader, { metadata }: EIp): Step<Claim[]> {
  const key = keyOf(metadata);
  const claim = (type: EIpOwner['type'], claimant: NamespacedObject, binding?: Binding): Claim => ({
    type,
    claimant,
    wantsOwn: binding?.ownNetwork !== undefined,
  });
  return pipe(
    allOf([
      reader.lookup(vpcsByEip, key),
      reader.lookup(fipsByEip, key),
      reader.lookup(servicesByEip, key),
      reader.get(Namespace, metadata.namespace),
    ]),
    TE.map(([vpcs, fips, balancers, home]) => [
      ...vpcs.map((vpc) => claim('Snat', vpc)),
      ...fips.map((fip) => claim('FIp', fip, bindingOfFip(fip))),
      ...(isProjectNamespace(home) ? balancers : []).map((service) => claim('ServiceLb', service, ofService(service))),
    ]),
  );
}
