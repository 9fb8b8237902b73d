import { neighbourKind, type ObjectOf } from '../kind.ts';
import * as s from '../schema/index.ts';

const names = { group: 'cert-manager.io', version: 'v1' };
const text = s.string().optional();
const texts = s.array(s.string()).optional();
const stringMap = s.map(s.string()).optional();

const conditions = s
  .array(
    s.object({
      type: s.string(),
      status: s.string(),
      reason: text,
      message: text,
      lastTransitionTime: text,
      observedGeneration: s.integer().optional(),
    }),
  )
  .optional();

export const Certificate = neighbourKind({
  ...names,
  kind: 'Certificate',
  plural: 'certificates',
  namespaced: true,
  spec: s.object({
    secretName: s.string(),
    secretTemplate: s.object({ labels: stringMap, annotations: stringMap }).optional(),
    issuerRef: s.object({ name: s.string(), kind: text, group: text }),
    commonName: text,
    dnsNames: texts,
    ipAddresses: texts,
    usages: texts,
    isCA: s.boolean().optional(),
    duration: text,
    renewBefore: text,
    privateKey: s.object({ algorithm: text, size: s.integer().optional(), rotationPolicy: text }).optional(),
  }),
  status: s.object({
    conditions,
    notBefore: text,
    notAfter: text,
    renewalTime: text,
    revision: s.integer().optional(),
  }),
});
export type Certificate = ObjectOf<typeof Certificate>;

const issuer = {
  ...names,
  spec: s.object({ ca: s.object({ secretName: s.string() }).optional(), selfSigned: s.object({}).optional() }),
  status: s.object({ conditions }),
};

export const Issuer = neighbourKind({ ...issuer, kind: 'Issuer', plural: 'issuers', namespaced: true });
export type Issuer = ObjectOf<typeof Issuer>;

export const ClusterIssuer = neighbourKind({
  ...issuer,
  kind: 'ClusterIssuer',
  plural: 'clusterissuers',
  namespaced: false,
});
export type ClusterIssuer = ObjectOf<typeof ClusterIssuer>;
