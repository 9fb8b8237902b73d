import { describeFieldErrors, s, type FieldError, type Kind, type KubeObject, type TypeOf } from '@keelson/api';
import type { LabelSelector } from '@keelson/api/core';
import * as E from 'fp-ts/lib/Either.js';
import type { Needs, Runtime } from '../operator/runtime.ts';

/** An HTTPS route that takes and returns JSON. It is served on every replica. */
export interface Webhook extends Needs {
  readonly path: string;
  /** Its entry in the chart's ValidatingWebhookConfiguration. Absent for other routes, such as a TokenReview. */
  readonly registration?: Readonly<Record<string, unknown>>;
  handle(this: void, body: unknown, runtime: Runtime): Promise<unknown>;
}

const operation = s.oneOf(['CREATE', 'UPDATE', 'DELETE']);
const user = s.object({
  username: s.string().default(''),
  uid: s.string().optional(),
  groups: s.array(s.string()).default([]),
  extra: s.map(s.array(s.string())).optional(),
});
const review = s.object({
  request: s.object({
    uid: s.string(),
    operation,
    namespace: s.string().optional(),
    userInfo: user,
    dryRun: s.boolean().default(false),
    object: s.opaque().optional(),
    oldObject: s.opaque().optional(),
  }),
});

export interface Admission<T> {
  readonly operation: TypeOf<typeof operation>;
  /** On DELETE, the object that would go. On CREATE it has no UID or version yet. */
  readonly object: T;
  /** On UPDATE, unless the stored object cannot be decoded. */
  readonly previous: T | undefined;
  readonly namespace: string | undefined;
  readonly user: TypeOf<typeof user>;
  readonly dryRun: boolean;
}

/** Any error refuses the request, and all are reported in one answer. */
export interface Findings {
  readonly errors?: readonly FieldError[];
  readonly warnings?: readonly string[];
}

export interface ValidatingOptions<T> extends Needs {
  readonly operations?: readonly TypeOf<typeof operation>[];
  readonly failurePolicy?: 'Fail' | 'Ignore';
  readonly namespaceSelector?: LabelSelector;
  readonly objectSelector?: LabelSelector;
  /** Also judges updates of an object that is being deleted. `matchConditions` must then spare finalizers. */
  readonly duringDeletion?: boolean;
  /** Helm renders each expression, so it may use the chart's values. */
  readonly matchConditions?: readonly { readonly name: string; readonly expression: string }[];
  /** Runs beside the kind's own `check`. */
  validate?(this: void, admission: Admission<T>, runtime: Runtime): Findings | Promise<Findings>;
}

/** For a webhook that only brings a mistake forward. Every pass repeats the check, so it need not block while it is down. */
export const EARLY_WARNING = { failurePolicy: 'Ignore' } as const;

/** The API server decides this one, so finalizers come off even while the webhook is down. */
const SPARE_DELETIONS = {
  name: 'not-finishing-a-deletion',
  expression: "request.operation != 'UPDATE' || !has(oldObject.metadata.deletionTimestamp)",
};

export function validating<T extends KubeObject>(kind: Kind<T>, options: ValidatingOptions<NoInfer<T>> = {}): Webhook {
  const { operations = ['CREATE', 'UPDATE'], failurePolicy = 'Fail', matchConditions = [] } = options;
  const resource = `${kind.plural}.${kind.group || 'core'}`;
  return {
    path: `/validate/${resource}`,
    reads: options.reads,
    uses: options.uses,
    registration: {
      name: `${resource}.keelson.dev`,
      admissionReviewVersions: ['v1'],
      sideEffects: 'None',
      failurePolicy,
      rules: [{ apiGroups: [kind.group], apiVersions: [kind.version], resources: [kind.plural], operations }],
      namespaceSelector: options.namespaceSelector,
      objectSelector: options.objectSelector,
      matchConditions: [...(options.duringDeletion ? [] : [SPARE_DELETIONS]), ...matchConditions],
    },
    handle: async (body, runtime) => {
      const decoded = review.decode(body);
      if (E.isLeft(decoded)) throw new SyntaxError(`not an AdmissionReview: ${describeFieldErrors(decoded.left)}`);
      const { request } = decoded.right;
      return answer(request.uid, kind, await examine(kind, options, request, runtime));
    },
  };
}

async function examine<T extends KubeObject>(
  kind: Kind<T>,
  { validate }: ValidatingOptions<T>,
  request: TypeOf<typeof review>['request'],
  runtime: Runtime,
): Promise<Findings> {
  const deleting = request.operation === 'DELETE';
  const object = kind.decode(deleting ? request.oldObject : request.object);
  if (E.isLeft(object)) return { errors: deleting ? [] : object.left };
  const old = request.operation === 'UPDATE' ? kind.decode(request.oldObject) : undefined;
  const previous = old && E.isRight(old) ? old.right : undefined;
  const { operation, namespace, userInfo, dryRun } = request;
  const own = await validate?.(
    { operation, object: object.right, previous, namespace, user: userInfo, dryRun },
    runtime,
  );
  // A mistake that was stored before must not block a change of labels or finalizers.
  const specChanged = !deleting && (!previous || previous.metadata.generation !== object.right.metadata.generation);
  return {
    errors: [...(specChanged ? kind.check(object.right) : []), ...(own?.errors ?? [])],
    warnings: own?.warnings,
  };
}

function answer(uid: string, kind: Kind, { errors = [], warnings }: Findings): object {
  const refusal = { code: 422, reason: 'Invalid', message: `${kind.kind} is invalid: ${describeFieldErrors(errors)}` };
  const response = { uid, allowed: errors.length === 0, warnings, ...(errors.length > 0 && { status: refusal }) };
  return { apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', response };
}
