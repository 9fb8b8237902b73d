import { isRecord, s, type FieldError, type JsonSchema, type TypeOf } from '@keelson/api';
import * as E from 'fp-ts/lib/Either.js';

const NAME_PART = '[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?';
const KEY = new RegExp(`^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?${NAME_PART}$`);
const LABEL_VALUE = new RegExp(`^(${NAME_PART})?$`);
const MAX_ANNOTATION_KIB = 256;

const text = s.string().optional();
const texts = s.map(s.string()).optional();

const written = s.object({
  name: text,
  generateName: text,
  namespace: text,
  labels: texts,
  annotations: texts,
  finalizers: s.array(s.string()).optional(),
});

/** What `kubectl get -o yaml` leaves in a manifest. */
const SET_BY_THE_SERVER = [
  'uid',
  'resourceVersion',
  'generation',
  'creationTimestamp',
  'deletionTimestamp',
  'deletionGracePeriodSeconds',
  'managedFields',
  'ownerReferences',
  'selfLink',
];

export const metadataSchema: JsonSchema = {
  type: 'object',
  properties: { ...written.json.properties, ...Object.fromEntries(SET_BY_THE_SERVER.map((name) => [name, {}])) },
};

/** The operators take metadata on trust from the API server, so its rules are here. */
export function metadataMistakes(metadata: unknown): FieldError[] {
  if (!isRecord(metadata)) return [];
  const decoded = written.decode(metadata);
  const mistakes = E.isLeft(decoded) ? decoded.left : namingMistakes(decoded.right);
  return mistakes.map(({ field, message }) => ({ field: `metadata.${field}`, message }));
}

function namingMistakes(metadata: TypeOf<typeof written>): FieldError[] {
  const { name, namespace, labels = {}, annotations = {} } = metadata;
  const unless = (holds: boolean, field: string, message: string): FieldError[] => (holds ? [] : [{ field, message }]);
  const keyRule = 'the key must be up to 63 letters, digits, "-", "_" or ".", after an optional "example.com/"';
  return [
    ...unless(
      !name || E.isRight(s.objectName().decode(name)),
      'name',
      'must be up to 253 lower-case letters, digits, "-" or ".", with a letter or digit at each end',
    ),
    ...unless(
      !namespace || E.isRight(s.dnsLabel().decode(namespace)),
      'namespace',
      'must be up to 63 lower-case letters, digits or "-", with a letter or digit at each end',
    ),
    ...Object.entries(labels).flatMap(([key, value]) => [
      ...unless(KEY.test(key), `labels[${key}]`, keyRule),
      ...unless(
        LABEL_VALUE.test(value),
        `labels[${key}]`,
        'must be up to 63 letters, digits, "-", "_" or ".", with a letter or digit at each end',
      ),
    ]),
    ...Object.keys(annotations).flatMap((key) => unless(KEY.test(key.toLowerCase()), `annotations[${key}]`, keyRule)),
    ...unless(
      Buffer.byteLength(Object.entries(annotations).flat().join('')) <= MAX_ANNOTATION_KIB * 1024,
      'annotations',
      `may hold at most ${MAX_ANNOTATION_KIB} KiB`,
    ),
  ];
}
