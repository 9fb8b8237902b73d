import type { FieldError } from '../schema/schema.ts';
import { DEFAULT_RELAY_NODE_PORT, nodePortBase, type DatabaseField } from './central-defaults.ts';
import { HIGHEST_NODE_PORT, RELAY_UNPUBLISHED, type CentralSpec } from './central-spec.ts';
import { checkPlacement, checkRequests } from './pod-checks.ts';
import { scheduleProblem } from './schedule.ts';
import { ONE_REFERENCE, type ImageSpec } from './shared.ts';

interface PortRange {
  readonly field: DatabaseField;
  readonly first: number;
  readonly last: number;
}

export function checkCentral(spec: CentralSpec): readonly FieldError[] {
  const schedule = spec.backup?.schedule ? scheduleProblem(spec.backup.schedule) : undefined;
  return [
    ...checkNodePorts(spec),
    ...checkImage('spec.image', spec.image),
    ...checkImage('spec.backup.s3.image', spec.backup?.s3?.image),
    ...(schedule ? [{ field: 'spec.backup.schedule', message: `invalid cron expression: ${schedule}` }] : []),
    ...checkPlacement('spec.northbound', spec.northbound),
    ...checkPlacement('spec.southbound', spec.southbound),
    ...checkPlacement('spec.northd.deployment', spec.northd.deployment),
    ...checkPlacement('spec.relay', spec.relay),
    ...checkPlacement('spec.jobs', spec.jobs),
    ...checkRequests('spec.jobs.resources', spec.jobs?.resources),
  ];
}

/** The schema refuses this too, and a node port on an unpublished relay. These hold under a CRD that is out of date. */
function checkImage(field: string, image: ImageSpec | undefined): FieldError[] {
  const ambiguous = image !== undefined && (image.tag === undefined) === (image.digest === undefined);
  return ambiguous ? [{ field, message: ONE_REFERENCE }] : [];
}

/** Unpublished ranges count too, so that publishing one later cannot collide. */
function checkNodePorts(spec: CentralSpec): FieldError[] {
  const rangeOf = (field: DatabaseField): PortRange => {
    const first = nodePortBase(spec, field);
    return { field, first, last: first + spec[field].replicas - 1 };
  };
  const [north, south] = [rangeOf('northbound'), rangeOf('southbound')];
  const relayPort = spec.relay?.externallyReachable ? (spec.relay.nodePort ?? DEFAULT_RELAY_NODE_PORT) : undefined;
  const errors: FieldError[] = [];
  if (relayPort === undefined && spec.relay?.nodePort !== undefined)
    errors.push({ field: 'spec.relay.nodePort', message: RELAY_UNPUBLISHED });

  for (const { field, first, last } of [north, south]) {
    if (last > HIGHEST_NODE_PORT) {
      const message = `nodePortBase ${first} leaves no room for ${spec[field].replicas} replicas below ${HIGHEST_NODE_PORT}`;
      errors.push({ field: `spec.${field}.nodePortBase`, message });
    }
    if (relayPort !== undefined && first <= relayPort && relayPort <= last) {
      const message = `relay nodePort ${relayPort} falls inside the ${field} nodePort range ${first}-${last}`;
      errors.push({ field: 'spec.relay.nodePort', message });
    }
  }
  if (north.first <= south.last && south.first <= north.last) {
    const ranges = `${north.first}-${north.last} and ${south.first}-${south.last}`;
    const field = spec.southbound.nodePortBase === undefined ? 'northbound' : 'southbound';
    const message = `northbound and southbound nodePort ranges overlap (${ranges}); move one nodePortBase`;
    errors.push({ field: `spec.${field}.nodePortBase`, message });
  }
  return errors;
}
