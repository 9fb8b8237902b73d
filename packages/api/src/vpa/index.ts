import { neighbourKind, type ObjectOf } from '../kind.ts';
import * as s from '../schema/index.ts';

const text = s.string().optional();
const amounts = s.map(s.quantity()).optional();

export const VerticalPodAutoscaler = neighbourKind({
  group: 'autoscaling.k8s.io',
  version: 'v1',
  kind: 'VerticalPodAutoscaler',
  plural: 'verticalpodautoscalers',
  namespaced: true,
  spec: s.object({
    targetRef: s.object({ apiVersion: text, kind: s.string(), name: s.string() }),
    updatePolicy: s.object({ updateMode: text, minReplicas: s.integer().optional() }).optional(),
    resourcePolicy: s
      .object({
        containerPolicies: s
          .array(s.object({ containerName: text, controlledValues: text, minAllowed: amounts, maxAllowed: amounts }))
          .optional(),
      })
      .optional(),
  }),
  status: s.object({}),
});
export type VerticalPodAutoscaler = ObjectOf<typeof VerticalPodAutoscaler>;
