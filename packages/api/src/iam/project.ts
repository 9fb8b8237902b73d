import * as ip from '@keelson/ip';
import * as E from 'fp-ts/lib/Either.js';
import { KUBE_DC } from '../groups.ts';
import { defineKind, type ObjectOf } from '../kind.ts';
import type { NamespacedObject } from '../meta.ts';
import { nameAtMost } from '../rules.ts';
import * as s from '../schema/index.ts';
import type { Rule } from '../schema/json-schema.ts';
import type { FieldError } from '../schema/schema.ts';

/** The longest name made from it is the Service `slr-vpc-dns-<organization>-<project>`, which may have 63 characters. */
export const MAX_PROJECT_NAMESPACE = 51;
/** Leaves addresses for the gateway, the VPC's DNS pods and a few workloads. */
const LONGEST_PREFIX = 28;

const nameRules: readonly Rule[] = [
  nameAtMost(MAX_PROJECT_NAMESPACE - 2, `<organization>-<project> may have ${MAX_PROJECT_NAMESPACE} characters`),
  {
    rule: "!self.metadata.name.contains('.')",
    message: "metadata.name must have no dots: it is part of a namespace's",
  },
];

const ready = s.boolean().default(false).doc('The same as the `Ready` condition.');

export function projectNamespaceOf({ metadata }: NamespacedObject): string {
  return `${metadata.namespace}-${metadata.name}`;
}

export const Organization = defineKind({
  ...KUBE_DC,
  kind: 'Organization',
  plural: 'organizations',
  doc: 'A tenant. It lives in the namespace of its own name, with its Projects, and the group `<name>:org-admin` runs them.',
  spec: s.object({
    email: s.string({ minLength: 5, maxLength: 256 }).doc('Whom to contact.'),
    description: s.string({ maxLength: 128 }).optional().doc('Who the tenant is.'),
  }),
  status: { ready },
  columns: [{ name: 'Email', type: 'string', jsonPath: '.spec.email' }],
  rules: nameRules,
  // A manifest that is checked offline may have no namespace yet.
  check: ({ metadata: { name, namespace } }) =>
    !namespace || namespace === name
      ? []
      : [
          {
            field: 'metadata.namespace',
            message: `must be ${name}: an Organization lives in the namespace of its name`,
          },
        ],
});
export type Organization = ObjectOf<typeof Organization>;

function cidrProblem(text: string): string | undefined {
  const parsed = ip.parseCidr(text);
  if (E.isLeft(parsed)) return parsed.left;
  const cidr = parsed.right;
  if (cidr.family !== 'IPv4') return "must be IPv4, like the project's gateway address; add a Subnet for IPv6";
  if (cidr.prefixLength > LONGEST_PREFIX) return `is too small; use a /${LONGEST_PREFIX} or a larger network`;
  const special = ip.specialUse(cidr);
  return special && `includes ${special} addresses; use a network such as 10.0.0.0/16`;
}

function namespaceProblem(project: NamespacedObject): string | undefined {
  const namespace = projectNamespaceOf(project);
  const excess = namespace.length - MAX_PROJECT_NAMESPACE;
  if (!project.metadata.namespace || excess <= 0) return undefined;
  return `makes the namespace ${namespace}, which may have ${MAX_PROJECT_NAMESPACE} characters; shorten it by ${excess}`;
}

export const Project = defineKind({
  ...KUBE_DC,
  kind: 'Project',
  plural: 'projects',
  doc: "A namespace `<organization>-<project>` with a VPC of its own, a way out, an SSH key pair and the organization's admins.",
  spec: s.object({
    cidrBlock: s
      .string({ minLength: 1, maxLength: 64 })
      .immutable()
      .doc("The IPv4 network of the project's default subnet. Host bits are ignored. Projects may overlap."),
    egressNetworkType: s
      .oneOf(['cloud', 'public'])
      .default('cloud')
      .immutable()
      .doc('The external network that gives the gateway its address.'),
  }),
  status: {
    ready,
    namespace: s.string().optional().doc("The project's namespace, once the project is within the limit."),
    sshPublicKey: s.string().optional().doc("The public half of the project's key pair.").extension(),
  },
  columns: [
    { name: 'Project namespace', type: 'string', jsonPath: '.status.namespace' },
    { name: 'CIDR', type: 'string', jsonPath: '.spec.cidrBlock' },
    { name: 'Egress', type: 'string', jsonPath: '.spec.egressNetworkType' },
    { name: 'Reason', type: 'string', jsonPath: ".status.conditions[?(@.type=='Ready')].reason" },
  ],
  rules: nameRules,
  check: (project): FieldError[] =>
    Object.entries({
      'metadata.name': namespaceProblem(project),
      'spec.cidrBlock': cidrProblem(project.spec.cidrBlock),
    }).flatMap(([field, message]) => (message === undefined ? [] : { field, message })),
});
export type Project = ObjectOf<typeof Project>;
