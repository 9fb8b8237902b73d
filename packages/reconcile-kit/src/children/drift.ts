import { APPLIED_ANNOTATION, isRecord, parseQuantity, type Body, type KubeObject, type StringMap } from '@keelson/api';
import type { Entry, FieldSet } from '../cache/entry.ts';

/**
 * Whether applying `wanted` would change nothing. It needs no memory of earlier passes, so it holds after a restart:
 * the digest shows that the plan is the same, and the values and field ownership that nobody edited the result.
 */
export function isCurrent(wanted: Body, { object, applied }: Entry<KubeObject>): boolean {
  if (object.metadata.annotations?.[APPLIED_ANNOTATION] !== wanted.metadata.annotations?.[APPLIED_ANNOTATION])
    return false;
  const { metadata, ...content } = wanted;
  const { ownerReferences = [], finalizers = [], labels, annotations, ...plainMetadata } = metadata;
  return (
    covers(object.metadata, plainMetadata) &&
    includes(object.metadata.labels, labels) &&
    includes(object.metadata.annotations, annotations) &&
    ownerReferences.every(({ uid }) => object.metadata.ownerReferences?.some((live) => live.uid === uid)) &&
    finalizers.every((name) => object.metadata.finalizers?.includes(name)) &&
    matches(object, content, applied ?? {}, false) &&
    Object.entries(content).every(([key, value]) => stillHeld(value, applied?.[`f:${key}`]))
  );
}

/** Whether `live` holds every value of `wanted`, allowing for defaults and for the forms that the API server stores. */
export function covers(live: unknown, wanted: unknown): boolean {
  return matches(live, wanted, undefined, false);
}

const QUANTITY_MAPS = new Set(['requests', 'limits', 'hard', 'capacity', 'minAllowed', 'maxAllowed', 'emptyDir']);

/** `held` is our part of the field ownership at this place; undefined inside a value that is owned as a whole. */
function matches(live: unknown, wanted: unknown, held: FieldSet | undefined, quantities: boolean): boolean {
  if (wanted === undefined || wanted === null || live === wanted) return true;
  if (live === undefined || live === null) return isEmpty(wanted);
  if (Array.isArray(wanted)) return Array.isArray(live) && listMatches(live, wanted, held);
  if (isRecord(wanted)) return isRecord(live) && recordMatches(live, wanted, held, quantities);
  return quantities && quantityOf(live) !== undefined && quantityOf(live) === quantityOf(wanted);
}

function recordMatches(
  live: Record<string, unknown>,
  wanted: Record<string, unknown>,
  held: FieldSet | undefined,
  quantities: boolean,
): boolean {
  return Object.entries(wanted).every(([key, value]) => {
    const below = held?.[`f:${key}`];
    const granular = isRecord(below) && Object.keys(below).length > 0 ? below : undefined;
    if (held && !granular && isRecord(value) && !isOursAlone(live[key], value)) return false;
    return matches(live[key], value, granular, quantities || QUANTITY_MAPS.has(key));
  });
}

/** A map that we hold as a whole has nothing in it but ours. One without a schema looks so too, once all ours is removed. */
function isOursAlone(live: unknown, wanted: Record<string, unknown>): boolean {
  if (!isEmpty(wanted)) return covers(wanted, live);
  const isScalar = (value: unknown): boolean => value !== undefined && typeof value !== 'object';
  return Object.entries(wanted).every(([key, value]) => !isScalar(value) || (isRecord(live) && key in live));
}

function listMatches(live: readonly unknown[], wanted: readonly unknown[], held: FieldSet | undefined): boolean {
  // Others may add items to a list that is owned item by item, and applying would not remove them.
  if (held) return wanted.every((item) => live.some((candidate) => covers(candidate, item)));
  return live.length === wanted.length && wanted.every((item, position) => covers(live[position], item));
}

function includes(live: StringMap | undefined, wanted: StringMap = {}): boolean {
  return Object.entries(wanted).every(([key, value]) => value === undefined || live?.[key] === value);
}

/**
 * An edit takes a field from us. That shows what values alone do not: an addition inside an atomic map or list, and the
 * removal of a false, zero or empty value, which looks the same as one that the API server does not store.
 */
function stillHeld(wanted: unknown, held: unknown): boolean {
  if (!isRecord(held)) return leavesNoTrace(wanted);
  const members = Object.keys(held).filter((member) => member !== '.');
  if (members.length === 0) return true;
  if (isRecord(wanted)) return Object.entries(wanted).every(([key, value]) => stillHeld(value, held[`f:${key}`]));
  const keyed = members.filter((member) => member.startsWith('k:'));
  if (!Array.isArray(wanted) || keyed.length === 0) return true;
  return wanted.every((item) => keyed.some((member) => hasKey(item, member) && stillHeld(item, held[member])));
}

/** `member` is `k:` and the item's key fields, with those that the API server defaulted. */
function hasKey(item: unknown, member: string): boolean {
  const fields = Object.entries(JSON.parse(member.slice(2)) as Record<string, unknown>);
  return isRecord(item) && fields.every(([name, value]) => (item[name] ?? value) === value);
}

/** Field ownership has no entry for an empty list whose items it would hold one by one. */
function leavesNoTrace(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  if (!isRecord(value)) return value === undefined || value === null;
  const given = Object.values(value).filter((item) => item !== undefined);
  return given.length > 0 && given.every(leavesNoTrace);
}

/** Built-in kinds store many of these as absent. */
function isEmpty(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isRecord(value) ? Object.values(value).every(isEmpty) : !value;
}

function quantityOf(value: unknown): number | undefined {
  return typeof value === 'string' || typeof value === 'number' ? parseQuantity(value) : undefined;
}
