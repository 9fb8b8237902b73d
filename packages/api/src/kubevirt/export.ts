import { neighbourKind, type ObjectOf } from '../kind.ts';
import * as s from '../schema/index.ts';
import { conditions, source, text } from './shared.ts';

export const EXPORT_TOKEN_HEADER = 'x-kubevirt-export-token';

const links = s.object({
  /** Plain PEM. */
  cert: s.string(),
  volumes: s
    .array(
      s.object({ name: s.string(), formats: s.array(s.object({ format: s.string(), url: s.string() })).optional() }),
    )
    .optional(),
});

export const VirtualMachineExport = neighbourKind({
  group: 'export.kubevirt.io',
  version: 'v1beta1',
  kind: 'VirtualMachineExport',
  plural: 'virtualmachineexports',
  namespaced: true,
  spec: s.object({ source, tokenSecretRef: text, ttlDuration: text }),
  status: s.object({
    phase: text,
    conditions,
    serviceName: text,
    tokenSecretRef: text,
    ttlExpirationTime: text,
    links: s.object({ internal: links.optional() }).optional(),
  }),
});
export type VirtualMachineExport = ObjectOf<typeof VirtualMachineExport>;
