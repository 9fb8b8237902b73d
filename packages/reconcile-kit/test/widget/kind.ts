import { defineKind, nameAtMost, neighbourKind, phase, s } from '@keelson/api';

export const Widget = defineKind({
  group: 'test.keelson.dev',
  version: 'v1',
  kind: 'Widget',
  plural: 'widgets',
  doc: 'Exercises the kit. Its {{ braces }} are not a template.',
  spec: s
    .object({
      notes: s.map(s.string()).default({}).doc('One ConfigMap for each key.'),
      role: s.boolean().default(false).doc('Also makes a ClusterRole.'),
      deployment: s.boolean().default(false).doc('Also makes a Deployment.'),
      gadget: s.boolean().default(false).doc('Also makes a Gadget.'),
      secretRef: s.objectName().optional().doc('A Secret whose size is reported.'),
      after: s.objectName().optional().doc('A Widget to wait for.'),
      pool: s.string().optional().doc('Takes a number that no other Widget of the pool has.'),
      cluster: s.string().optional().doc('Where the children go.'),
      trouble: s.oneOf(['throw', 'check', 'webhook']).optional().doc('A way to fail.'),
    })
    .default({}),
  status: { phase: phase.optional(), secretLength: s.integer().optional(), number: s.integer().optional() },
  rules: [nameAtMost(30, 'children append to it')],
  check: ({ spec }) => (spec.trouble === 'check' ? [{ field: 'spec.trouble', message: 'fails the check' }] : []),
});

export const Gadget = neighbourKind({
  group: 'neighbour.keelson.dev',
  version: 'v1',
  kind: 'Gadget',
  plural: 'gadgets',
  namespaced: true,
  spec: s.object({ routes: s.array(s.object({ to: s.string() })).optional() }),
});
