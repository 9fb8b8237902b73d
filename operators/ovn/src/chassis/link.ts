import { conditionOf, isDeleting } from '@keelson/api';
import type { OVNCentral, OVNChassis } from '@keelson/api/ovn';
import { invalid, waiting, type Failure } from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import type { PerDatabase } from '../central/databases.ts';
import { SCHEMA_CONDITION } from '../central/steps/schema.ts';
import { UPGRADE_UNDER_WAY } from '../central/upgrade.ts';
import { childName } from '../shared/labels.ts';

/** All that a chassis takes from its central, and all of it from the status. */
export interface Link {
  /** For ovn-controller: the relays, where there are any that it can reach. */
  readonly remote: string;
  /** For the Jobs, which write. */
  readonly addresses: PerDatabase<string>;
  readonly incarnation: number;
  readonly secretName: string;
  /** The central's Secret, when that is on another cluster and `secretName` is a copy. */
  readonly copyOf?: string;
}

export function linkTo(chassis: OVNChassis, central: OVNCentral | undefined): E.Either<Failure, Link> {
  const title = `OVNCentral ${chassis.spec.centralRef.name}`;
  if (!central || isDeleting(central))
    return E.left(waiting('CentralNotFound', `${title} does not exist in this namespace`));
  const { northbound, southbound, relayAddress, relayDbAddress, clientSecretName } = central.status ?? {};
  if (!northbound?.internalDbAddress || !southbound?.internalDbAddress || !clientSecretName) {
    return E.left(waiting('CentralNotReady', `waiting for ${title} to publish its addresses and its client Secret`));
  }
  const incarnation = southbound.incarnation ?? 0;

  if (chassis.spec.targetClusterRef?.name === central.spec.targetClusterRef?.name) {
    const addresses = { nb: northbound.internalDbAddress, sb: southbound.internalDbAddress };
    return E.right({ remote: relayAddress ?? addresses.sb, addresses, incarnation, secretName: clientSecretName });
  }
  if (!northbound.dbAddress || !southbound.dbAddress) {
    const advice = 'set its spec.northbound.externallyReachable and spec.southbound.externallyReachable';
    return E.left(invalid('CentralNotExternallyReachable', `${title} runs on another cluster; ${advice}`));
  }
  const addresses = { nb: northbound.dbAddress, sb: southbound.dbAddress };
  const secretName = childName(chassis, 'ovn-client');
  return E.right({
    remote: relayDbAddress ?? addresses.sb,
    addresses,
    incarnation,
    secretName,
    copyOf: clientSecretName,
  });
}

/** A controller that restarts in the middle of its central's upgrade may find no flows that it can read. */
export function whileUpgrading(central: OVNCentral | undefined): Failure | undefined {
  const schema = central && conditionOf(central, SCHEMA_CONDITION);
  if (!schema || !UPGRADE_UNDER_WAY.includes(schema.reason)) return undefined;
  return waiting(
    'CentralUpgrading',
    `the nodes are left as they are until the upgrade of the OVNCentral ends: ${schema.message}`,
  );
}
