import { EndpointSlice, Service } from '@keelson/api/core';
import type { AZEdgeRouter, RouterStatus } from '@keelson/api/edge-router';
import * as kubeOvn from '@keelson/api/kube-ovn';
import { allOf, byName, waiting, type Context, type Failure, type Readable, type Step } from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { Settings } from '../settings.ts';
import type { Access } from '../shared/pod-layout.ts';
import { findSubnet, ipv4Address } from '../shared/subnets.ts';
import type { World } from './world.ts';

type Server = Access['servers'][number];

export interface ApiServers {
  readonly service: Server | undefined;
  readonly endpoints: readonly Server[];
}

/** How the pods are connected to the cluster. */
export interface Management {
  readonly logicalSwitch: string | undefined;
  readonly access: Access;
  readonly proxy: Pick<RouterStatus, 'apiServerProxyVIP' | 'apiServerProxyPort'>;
}

const HTTPS_PORT = 443;
const [service, endpoints] = [
  byName(Service, { namespace: 'default' }),
  byName(EndpointSlice, { namespace: 'default' }),
];
export const MANAGEMENT_READS: readonly Readable[] = [service, endpoints];

function serverAt(address: string | undefined, port = HTTPS_PORT): Server[] {
  const host = ipv4Address(address)?.toString();
  return host === undefined ? [] : [{ host, port }];
}

export function findApiServers(ctx: Context<AZEdgeRouter>): Step<ApiServers> {
  return pipe(
    allOf([ctx.get(service, 'kubernetes', 'default'), ctx.get(endpoints, 'kubernetes', 'default')]),
    TE.map(([found, slice]) => ({
      service: serverAt(found?.spec?.clusterIP, found?.spec?.ports?.[0]?.port)[0],
      endpoints: slice?.endpoints?.flatMap(({ addresses }) => serverAt(addresses[0], slice.ports?.[0]?.port)) ?? [],
    })),
  );
}

function proxyOf({ internalApiserverUrl }: Settings, servers: ApiServers): Server | undefined {
  const url = URL.parse(internalApiserverUrl);
  return url ? serverAt(url.hostname, Number(url.port) || HTTPS_PORT)[0] : servers.service;
}

function subnetOf({ metadata, spec }: AZEdgeRouter, world: World): E.Either<Failure, kubeOvn.Subnet | undefined> {
  const { namespace } = metadata;
  if (!spec.managementSubnet) {
    const bound = world.ovnSubnets.find((subnet) => subnet.spec.namespaces?.includes(namespace));
    return E.right(bound ?? world.ovnSubnets.find((subnet) => subnet.spec.default && !isInCustomVpc(subnet)));
  }
  return pipe(
    findSubnet({ name: spec.managementSubnet, namespace }, world.subnets, world.ovnSubnets),
    E.mapLeft((cause) => waiting('ManagementSubnetUnavailable', `spec.managementSubnet: ${cause}`)),
  );
}

const isInCustomVpc = (subnet: kubeOvn.Subnet | undefined): boolean =>
  (subnet?.spec.vpc || kubeOvn.DEFAULT_VPC) !== kubeOvn.DEFAULT_VPC;

/** A custom VPC has no Services, so without the proxy its pods dial the API servers' own addresses. */
export function managementOf(
  router: AZEdgeRouter,
  world: World,
  servers: ApiServers,
  settings: Settings,
): E.Either<Failure, Management> {
  const proxy = router.spec.apiServerViaInternalProxy ? proxyOf(settings, servers) : undefined;
  return pipe(
    subnetOf(router, world),
    E.map((subnet) => {
      const direct = isInCustomVpc(subnet) || !servers.service ? servers.endpoints : [servers.service];
      return {
        logicalSwitch: router.spec.managementSubnet ? subnet?.metadata.name : undefined,
        access: { servers: proxy ? [proxy] : direct, gateway: ipv4Address(subnet?.spec.gateway)?.toString() },
        proxy: { apiServerProxyVIP: proxy?.host, apiServerProxyPort: proxy?.port },
      };
    }),
  );
}
