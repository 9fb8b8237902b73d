import type { Draft } from '@keelson/api';
import { Deployment, StatefulSet } from '@keelson/api/core';
import type { OVNCentral } from '@keelson/api/ovn';
import type { VerticalPodAutoscaler } from '@keelson/api/vpa';
import { planAutoscaler } from '../shared/autoscaler.ts';
import { childMeta } from '../shared/labels.ts';
import { REQUEST_FLOOR } from '../shared/resources.ts';
import { DATABASES } from './databases.ts';
import { SUFFIX } from './names.ts';

export function planAutoscalers(central: OVNCentral): Draft<VerticalPodAutoscaler>[] {
  const { spec } = central;
  return [
    ...DATABASES.flatMap(({ id, field }) =>
      planAutoscaler(StatefulSet, childMeta(central, id), spec[field].verticalAutoscaling, REQUEST_FLOOR),
    ),
    ...planAutoscaler(Deployment, childMeta(central, SUFFIX.northd), spec.northd.deployment.verticalAutoscaling),
    ...planAutoscaler(Deployment, childMeta(central, SUFFIX.relay), spec.relay?.verticalAutoscaling),
  ];
}
