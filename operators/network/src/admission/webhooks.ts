import { parseJson, type Kind, type NamespacedObject } from '@keelson/api';
import { Pod, Service } from '@keelson/api/core';
import { VirtualMachine, VirtualMachineInstance, type InstanceSpec } from '@keelson/api/kubevirt';
import { NetworkAttachmentDefinition } from '@keelson/api/multus';
import { SYSTEM_NAMESPACE_LABEL } from '@keelson/api/network';
import { quote } from '@keelson/ip';
import { validating, type Findings, type Webhook } from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import { judge, JUDGE_READS } from './judge.ts';
import { attachments, mentionsInAnnotations, NAMING_KEYS, providersIn, type Mention } from './mentions.ts';

// The API server evaluates these, so what they spare gets through while the operator is down. Helm fills in the braces.
const OUTSIDE_SYSTEM = {
  namespaceSelector: { matchExpressions: [{ key: SYSTEM_NAMESPACE_LABEL, operator: 'NotIn', values: ['true'] }] },
  matchConditions: [
    {
      name: 'outside-system-namespaces',
      expression:
        '!(request.namespace in {{ concat .Values.systemNamespaces (list .Release.Namespace .Values.kubeOvnNamespace) | toJson }})',
    },
    {
      // Creation is never spared: the controllers that make tenants' pods have accounts in kube-system too.
      name: 'not-kube-ovn-recording-its-work',
      expression:
        "request.operation != 'UPDATE' || !request.userInfo.username.startsWith('system:serviceaccount:{{ .Values.kubeOvnNamespace }}:')",
    },
  ],
} as const;

const changesNamingAnnotation = `has(object.metadata.annotations) && object.metadata.annotations.exists(key, key.matches('${NAMING_KEYS}') && (oldObject == null || oldObject.metadata.?annotations[?key].orValue('') != object.metadata.annotations[key]))`;

const vmNamesSomething = (template: string): string =>
  `${template}.?metadata.?annotations.orValue({}).exists(key, key.matches('${NAMING_KEYS}')) || ${template}.?spec.?networks.orValue([]).exists(network, has(network.multus))`;

function guard<T extends NamespacedObject>(
  kind: Kind<T>,
  expression: string,
  missing: 'refuse' | 'warn',
  mentionsOf: (object: T, namespace: string) => Mention[],
): Webhook {
  return validating(kind, {
    ...OUTSIDE_SYSTEM,
    matchConditions: [...OUTSIDE_SYSTEM.matchConditions, { name: 'names-a-network', expression }],
    duringDeletion: true,
    reads: JUDGE_READS,
    validate: ({ object, previous, namespace = '' }, { reader }) => {
      const admitted = new Set(previous && mentionsOf(previous, namespace).map((mention) => JSON.stringify(mention)));
      const added = mentionsOf(object, namespace).filter((mention) => !admitted.has(JSON.stringify(mention)));
      return judge(reader, namespace, added, missing);
    },
  });
}

const inMetadata = ({ metadata }: NamespacedObject, namespace: string): Mention[] =>
  mentionsInAnnotations('metadata.annotations', metadata.annotations, namespace);

function inNetworks(path: string, spec: InstanceSpec | undefined, namespace: string): Mention[] {
  return (spec?.networks ?? []).flatMap(({ multus }, position) =>
    multus ? attachments(`${path}.networks[${position}].multus.networkName`, multus.networkName, namespace) : [],
  );
}

/** Kube-OVN plugs an interface into the subnet of whatever provider the definition names. */
function judgeDefinition({ spec }: NetworkAttachmentDefinition, namespace: string): Findings {
  const config = parseJson(spec.config || '{}');
  if (E.isLeft(config)) return { errors: [{ field: 'spec.config', message: 'must be JSON' }] };
  const foreign = providersIn(config.right).filter(
    (provider) => provider !== 'ovn' && provider.split('.')[1] !== namespace,
  );
  const message = (provider: string): string =>
    `provider ${quote(provider)} is not of this namespace; write <name>.${namespace}.ovn`;
  return { errors: foreign.map((provider) => ({ field: 'spec.config', message: message(provider) })) };
}

const specChanges = 'oldObject == null || object.?spec != oldObject.?spec';

export const isolationWebhooks: readonly Webhook[] = [
  guard(Pod, changesNamingAnnotation, 'refuse', inMetadata),
  guard(Service, changesNamingAnnotation, 'refuse', inMetadata),
  guard(
    VirtualMachineInstance,
    `oldObject == null && (${vmNamesSomething('object')})`,
    'warn',
    (instance, namespace) => [...inMetadata(instance, namespace), ...inNetworks('spec', instance.spec, namespace)],
  ),
  guard(
    VirtualMachine,
    `(oldObject == null || object.?spec.?template != oldObject.?spec.?template) && (${vmNamesSomething('object.?spec.?template')})`,
    'warn',
    ({ spec: { template } }, namespace) => [
      ...mentionsInAnnotations('spec.template.metadata.annotations', template?.metadata?.annotations, namespace),
      ...inNetworks('spec.template.spec', template?.spec, namespace),
    ],
  ),
  validating(NetworkAttachmentDefinition, {
    ...OUTSIDE_SYSTEM,
    matchConditions: [
      ...OUTSIDE_SYSTEM.matchConditions,
      { name: 'changes-the-configuration', expression: specChanges },
      {
        name: 'not-the-operator',
        expression:
          'request.userInfo.username != \'system:serviceaccount:{{ .Release.Namespace }}:{{ include "keelson.name" . }}\'',
      },
    ],
    duringDeletion: true,
    validate: ({ object, namespace = '' }) => judgeDefinition(object, namespace),
  }),
];
