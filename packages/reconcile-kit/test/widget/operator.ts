import { keyOf, s, type ObjectOf } from '@keelson/api';
import { ClusterRole, ConfigMap, Deployment, Secret } from '@keelson/api/core';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import {
  allOf,
  byName,
  controller,
  defineOperator,
  index,
  secretText,
  validating,
  type Context,
} from '../../src/index.ts';
import { Gadget, Widget } from './kind.ts';

type Widget = ObjectOf<typeof Widget>;

const byPool = index(Widget, ({ spec }) => (spec.pool ? [spec.pool] : []));
const nothing = TE.right(undefined);

function plan({ metadata: { name, namespace }, spec }: Widget, greeting: string) {
  const labels = { app: name };
  const container = { name: 'c', image: 'none', args: [], tty: false, resources: { requests: { cpu: '1000m' } } };
  const template = { metadata: { labels }, spec: { nodeSelector: { disk: 'ssd' }, containers: [container] } };
  return [
    ...Object.entries(spec.notes).map(([key, text]) =>
      ConfigMap.draft({ metadata: { name: `${name}-${key}` }, data: { text, greeting } }),
    ),
    ...(spec.role ? [ClusterRole.draft({ metadata: { name: `${namespace}-${name}` }, rules: [] })] : []),
    ...(spec.deployment
      ? [Deployment.draft({ metadata: { name }, spec: { selector: { matchLabels: labels }, template } })]
      : []),
    ...(spec.gadget ? [Gadget.draft({ metadata: { name }, spec: { routes: [{ to: 'a' }] } })] : []),
  ];
}

function takeNumber(widget: Widget, pool: string, ctx: Context<Widget>) {
  return ctx.exclusively(pool, () =>
    pipe(
      ctx.lookup(byPool, pool),
      TE.map((peers) => {
        const taken = new Set(
          peers.filter((peer) => keyOf(peer.metadata) !== keyOf(widget.metadata)).map((peer) => peer.status?.number),
        );
        let number = 0;
        while (taken.has(number)) number++;
        ctx.setStatus({ number });
      }),
    ),
  );
}

export const operator = defineOperator({
  name: 'widget',
  description: 'An operator for testing the kit',
  settings: { greeting: s.string().default('hello').doc('Goes into every note.') },
  parts: ({ greeting }) => ({
    controllers: [
      controller(Widget, {
        owns: [ClusterRole, ConfigMap, Deployment, Gadget],
        reads: [byName(Secret)],
        target: { registry: { namespace: 'default', label: 'registered' }, nameOf: ({ spec }) => spec.cluster },
        summarize: ({ phase }) => ({ phase }),
        gauges: [
          { name: 'widget_notes', help: 'Notes.', samples: ({ spec }) => [{ value: Object.keys(spec.notes).length }] },
        ],
        reconcile: (widget, ctx) => {
          const { after, secretRef, pool, trouble } = widget.spec;
          if (trouble === 'throw') throw new Error('a bug');
          return pipe(
            allOf([
              secretRef ? ctx.require(Secret, secretRef) : nothing,
              after ? ctx.requireReady(Widget, after) : nothing,
              pool && widget.status?.number === undefined ? takeNumber(widget, pool, ctx) : nothing,
            ]),
            TE.map(([secret]) => ctx.setStatus({ secretLength: secretText(secret, 'key')?.length })),
            TE.flatMap(() =>
              ctx.step('Built', ctx.children.applyAll(plan(widget, greeting)), { reason: 'Applied', message: '' }),
            ),
            TE.asUnit,
          );
        },
      }),
    ],
    webhooks: [
      validating(Widget, {
        validate: ({ object }) => ({
          errors: object.spec.trouble === 'webhook' ? [{ field: 'spec.trouble', message: 'is refused' }] : [],
        }),
      }),
      validating(ConfigMap, {
        duringDeletion: true,
        objectSelector: { matchLabels: { sealed: 'true' } },
        operations: ['UPDATE'],
        matchConditions: [{ name: 'changes-the-data', expression: 'object.?data != oldObject.?data' }],
        validate: () => ({ errors: [{ field: 'data', message: 'is sealed' }] }),
      }),
    ],
  }),
});
