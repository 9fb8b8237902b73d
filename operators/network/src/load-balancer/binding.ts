import { Service } from '@keelson/api/core';
import {
  BIND_ON_DEFAULT_GATEWAY_ANNOTATION,
  BIND_ON_EIP_ANNOTATION,
  DEFAULT_GATEWAY_EIP,
  EXTERNAL_NETWORK_TYPE_ANNOTATION,
} from '@keelson/api/network';
import { invalid, watched, type Failure } from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import type { Binding } from '../eip/ownership.ts';

/** A Service with a class belongs to whoever serves that class. */
export const isLoadBalancer = ({ spec }: Service): boolean => spec?.type === 'LoadBalancer' && !spec.loadBalancerClass;

/** All Services, since one that stops being a LoadBalancer must still be seen. Of the others, little is kept. */
export const services = watched(Service, {
  trim: (service) =>
    isLoadBalancer(service)
      ? service
      : { ...service, metadata: { ...service.metadata, annotations: undefined, labels: undefined }, spec: undefined },
});

export function bindingOfService({ metadata }: Service): E.Either<Failure, Binding> {
  const read = (key: string): string => metadata.annotations?.[key]?.trim().toLowerCase() ?? '';
  const refuse = (key: string, problem: string): E.Either<Failure, never> =>
    E.left(invalid('InvalidAnnotation', `annotation ${key}: ${problem}`));
  const [shares, named] = [read(BIND_ON_DEFAULT_GATEWAY_ANNOTATION), read(BIND_ON_EIP_ANNOTATION)];

  if (!['', 'true', 'false'].includes(shares))
    return refuse(BIND_ON_DEFAULT_GATEWAY_ANNOTATION, 'must be "true" or "false"');
  if (shares === 'true' && named && named !== DEFAULT_GATEWAY_EIP) {
    return refuse(BIND_ON_EIP_ANNOTATION, `contradicts ${BIND_ON_DEFAULT_GATEWAY_ANNOTATION}; keep one of them`);
  }
  if (shares === 'true' || named) return E.right({ eip: named || DEFAULT_GATEWAY_EIP });

  const ownNetwork = read(EXTERNAL_NETWORK_TYPE_ANNOTATION) || 'cloud';
  if (ownNetwork !== 'cloud' && ownNetwork !== 'public')
    return refuse(EXTERNAL_NETWORK_TYPE_ANNOTATION, 'must be cloud or public');
  return E.right({ eip: `slb-${metadata.name}`, ownNetwork });
}
