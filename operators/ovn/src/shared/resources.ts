import { quantitiesAsText } from '@keelson/api';
import type { Container, ResourceRequirements } from '@keelson/api/core';

export const REQUEST_FLOOR = { cpu: '70m', memory: '256Mi' };
const ONE_THREAD_MEBIBYTES = 368;
const FURTHER_THREAD_MEBIBYTES = 32;

type Resources = NonNullable<Container['resources']>;
type Amounts = Readonly<Record<string, string | number>>;

/** For what grows with the network, and so must have no limit by default. */
export function withRequestFloor(given?: ResourceRequirements): Resources {
  return withDefaults(given, REQUEST_FLOOR, {});
}

export function withMemoryFor(threads: number, given?: ResourceRequirements): Resources {
  const memory = `${ONE_THREAD_MEBIBYTES + (threads - 1) * FURTHER_THREAD_MEBIBYTES}Mi`;
  return withDefaults(given, { cpu: REQUEST_FLOOR.cpu, memory }, { memory });
}

/** A resource that the user names, as request or as limit, gets no default of either sort. */
export function withDefaults(given: ResourceRequirements = {}, requests: Amounts, limits: Amounts): Resources {
  const named = { ...given.requests, ...given.limits };
  const merged = (defaults: Amounts, own: Amounts = {}): Record<string, string> | undefined => {
    const unnamed = Object.entries(defaults).filter(([name]) => !(name in named));
    const all = quantitiesAsText({ ...Object.fromEntries(unnamed), ...own });
    return Object.keys(all).length > 0 ? all : undefined;
  };
  return { requests: merged(requests, given.requests), limits: merged(limits, given.limits), claims: given.claims };
}
