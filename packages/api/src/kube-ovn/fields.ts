import * as s from '../schema/index.ts';

export const CLUSTER_KIND = { group: 'kubeovn.io', version: 'v1', namespaced: false } as const;

// Kube-OVN's CRDs constrain almost nothing, so any stored object must decode.
export const text = s.string().optional();
export const texts = s.array(s.string()).optional();
export const flag = s.boolean().optional();
export const whole = s.integer().optional();
/** A count of addresses. IPv6 counts exceed every integer type. */
export const count = s.number().optional();

export const conditions = s
  .array(
    s.object({ type: text, status: text, reason: text, message: text, lastTransitionTime: text, lastUpdateTime: text }),
  )
  .optional();
