import { parseQuantity, type Draft, type KindNames, type StringMap } from '@keelson/api';
import type { VerticalAutoscaling } from '@keelson/api/ovn';
import { VerticalPodAutoscaler } from '@keelson/api/vpa';

/** None unless the workload opts in. `floor` fills what `minAllowed` leaves out, but never lifts it above `maxAllowed`. */
export function planAutoscaler(
  workload: Pick<KindNames, 'kind'>,
  metadata: { readonly name: string; readonly labels: StringMap },
  spec: VerticalAutoscaling | undefined,
  floor: StringMap = {},
): Draft<VerticalPodAutoscaler>[] {
  if (!spec) return [];
  const { updateMode, minReplicas, maxAllowed } = spec;
  const capped = Object.entries(floor).map(([name, amount]): [string, string | number] => {
    const most = maxAllowed?.[name] ?? amount;
    return [name, (parseQuantity(most) ?? 0) < (parseQuantity(amount) ?? 0) ? most : amount];
  });
  const minAllowed = capped.length > 0 ? { ...Object.fromEntries(capped), ...spec.minAllowed } : spec.minAllowed;
  return [
    VerticalPodAutoscaler.draft({
      metadata,
      spec: {
        targetRef: { apiVersion: 'apps/v1', kind: workload.kind, name: metadata.name },
        updatePolicy: { updateMode, minReplicas },
        resourcePolicy: {
          containerPolicies: [{ containerName: '*', controlledValues: 'RequestsOnly', minAllowed, maxAllowed }],
        },
      },
    }),
  ];
}
