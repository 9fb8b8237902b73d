import type { Kind } from '@keelson/api';
import { Certificate } from '@keelson/api/cert-manager';
import { Deployment, Secret, Service, type Pod } from '@keelson/api/core';
import type { OVNCentral } from '@keelson/api/ovn';
import {
  allOf,
  nothingToDo,
  recover,
  waiting,
  WAITING_FOR_CHILDREN,
  type Context,
  type Explanation,
  type Failure,
  type Step,
} from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { childName } from '../../shared/labels.ts';
import { troubleOf } from '../../shared/pod.ts';
import { deploymentRollout } from '../../shared/rollout.ts';
import { conditionStep, failingAs, podsOfComponent } from '../../shared/steps.ts';
import { clusterIpOf, nodeAddresses, sslAddress } from '../addresses.ts';
import { planRelayCertificate, whyPending } from '../certificates.ts';
import type { Connection } from '../clients.ts';
import { SOUTHBOUND } from '../databases.ts';
import { SUFFIX } from '../names.ts';
import { planNorthd } from '../northd.ts';
import { planRelay, planRelayService, relayNodePort, type RelaySpec } from '../relay.ts';
import { NO_ENDPOINTS } from './endpoints.ts';
import { request } from './tls.ts';

const ERROR = 'DeploymentError';

function rolledOut(deployment: Deployment, trouble: string, detail = ''): E.Either<Failure, Explanation> {
  const { done, progress } = deploymentRollout(deployment);
  const summary = `${deployment.metadata.name}: ${progress}`;
  return done
    ? E.right({ reason: 'DeploymentReady', message: summary + detail })
    : E.left(waiting('DeploymentProgressing', summary + trouble));
}

export function northdStep(
  central: OVNCentral,
  connection: Connection | undefined,
  ctx: Context<OVNCentral>,
): Step<unknown> {
  if (!connection) return conditionStep(ctx, 'NorthdReady', TE.left(NO_ENDPOINTS));
  const work = pipe(
    allOf([ctx.children.apply(planNorthd(central, connection)), podsOfComponent(ctx.target, central, SUFFIX.northd)]),
    failingAs(ERROR),
    TE.flatMapEither(([deployment, pods]) => rolledOut(deployment, troubleOf(pods))),
    TE.tapIO(() => () => ctx.setStatus({ installedImage: connection.image.image })),
  );
  return conditionStep(ctx, 'NorthdReady', work);
}

export function relayStep(
  central: OVNCentral,
  connection: Connection | undefined,
  ctx: Context<OVNCentral>,
): Step<unknown> {
  const { relay } = central.spec;
  if (!relay) return conditionStep(ctx, 'RelayReady', removeRelay(central, ctx));
  return conditionStep(
    ctx,
    'RelayReady',
    connection ? runRelay(central, relay, connection, ctx) : TE.left(NO_ENDPOINTS),
  );
}

function runRelay(
  central: OVNCentral,
  relay: RelaySpec,
  connection: Connection,
  ctx: Context<OVNCentral>,
): Step<Explanation> {
  const publish = (service: Service, pods: readonly Pod[]): string | undefined => {
    const [ip, nodePort] = [clusterIpOf(service), relayNodePort(relay)];
    const relayAddress = ip && sslAddress(ip, SOUTHBOUND.clientPort);
    const relayDbAddress = nodePort === undefined ? undefined : nodeAddresses(pods, nodePort);
    ctx.setStatus({ relayAddress, relayDbAddress });
    return relayAddress && [relayAddress, relayDbAddress].filter(Boolean).join(' and ');
  };
  return pipe(
    allOf([
      request(planRelayCertificate(central), ctx),
      ctx.children.applyAll([planRelayService(central, relay), planRelay(central, relay, connection)]),
      pipe(podsOfComponent(ctx.target, central, SUFFIX.relay), failingAs(ERROR, 'listing sb-relay pods')),
    ]),
    failingAs(ERROR),
    TE.flatMapEither(([certificate, [service, deployment], pods]) => {
      const addresses = publish(service, pods);
      if (!addresses)
        return E.left(waiting('ServicePending', `Service ${service.metadata.name} has no cluster IP yet`));
      const pending = whyPending(certificate);
      return rolledOut(deployment, pending ? `; ${pending}` : troubleOf(pods), `, at ${addresses}`);
    }),
  );
}

function removeRelay(central: OVNCentral, ctx: Context<OVNCentral>): Step<Explanation> {
  const name = childName(central, SUFFIX.relay);
  // The Certificate goes before its Secret, or cert-manager would write that again.
  const kinds: readonly Kind[] = [Deployment, Service, Certificate, Secret];
  return pipe(
    TE.fromIO<void, Failure>(() => ctx.setStatus({ relayAddress: undefined, relayDbAddress: undefined })),
    TE.flatMap(() =>
      TE.traverseSeqArray((kind: Kind) =>
        pipe(ctx.children.remove(kind, { name }), recover(WAITING_FOR_CHILDREN, nothingToDo)),
      )(kinds),
    ),
    failingAs(ERROR, 'removing the relay'),
    TE.as({ reason: 'RelayNotRequired', message: 'chassis connect to the Southbound database directly' }),
  );
}
