import { conditionOf, type Draft } from '@keelson/api';
import { Certificate } from '@keelson/api/cert-manager';
import type { OVNCentral } from '@keelson/api/ovn';
import { childMeta, childName } from '../shared/labels.ts';
import { childMarks } from '../shared/marks.ts';
import { DATABASES, type Database } from './databases.ts';
import { SUFFIX } from './names.ts';

export function serverSecretName(central: OVNCentral, { id }: Database): string {
  return childName(central, `${id}-server`);
}

export function planCertificates(central: OVNCentral): Draft<Certificate>[] {
  const servers = DATABASES.map(({ id }) => certificate(central, `${id}-server`, serviceNames(central, id)));
  return [...servers, certificate(central, SUFFIX.client)];
}

export function planRelayCertificate(central: OVNCentral): Draft<Certificate> {
  return certificate(central, SUFFIX.relay, serviceNames(central, SUFFIX.relay));
}

function serviceNames(central: OVNCentral, suffix: string): string[] {
  const service = `${childName(central, suffix)}.${central.metadata.namespace}.svc`;
  return [service, `*.${service}`];
}

function certificate(central: OVNCentral, suffix: string, dnsNames?: readonly string[]): Draft<Certificate> {
  const metadata = childMeta(central, suffix);
  return Certificate.draft({
    metadata,
    spec: {
      secretName: metadata.name,
      // cert-manager leaves a Secret behind. Marked as ours, it goes with the OVNCentral.
      secretTemplate: childMarks(central, metadata.labels),
      issuerRef: { ...central.spec.tls.issuerRef, group: Certificate.group },
      commonName: metadata.name,
      dnsNames,
      // Servers dial each other too.
      usages: ['digital signature', 'key encipherment', ...(dnsNames ? ['server auth'] : []), 'client auth'],
      duration: '8760h0m0s',
      renewBefore: '720h0m0s',
      // OVS reloads a certificate only when its key has changed as well.
      privateKey: { algorithm: 'ECDSA', size: 256, rotationPolicy: 'Always' },
    },
  });
}

/** Undefined once the certificate is issued. */
export function whyPending(certificate: Certificate): string | undefined {
  const ready = conditionOf(certificate, 'Ready');
  if (ready?.status === 'True') return undefined;
  const { kind, name } = certificate.spec.issuerRef;
  return `waiting for ${kind} ${name} to issue Certificate ${certificate.metadata.name}${ready?.message ? `: ${ready.message}` : ''}`;
}
