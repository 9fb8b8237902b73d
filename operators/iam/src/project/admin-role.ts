import type { PolicyRule } from '@keelson/api/core';
import type { Project } from '@keelson/api/iam';
import { adminsOf, ORG_ADMIN } from '../organization/admins.ts';
import { policyRulesOf, WHOLE_CATALOGUE } from '../role/access.ts';
import { READ, WRITE, type Grant } from '../shared/rbac.ts';
import type { Naming } from '../user/identity.ts';

const allow = (verbs: readonly string[], byGroup: Readonly<Record<string, readonly string[]>>): PolicyRule[] =>
  Object.entries(byGroup).map(([group, resources]) => ({ apiGroups: [group], resources, verbs }));

/**
 * It has no wildcard, which would take in `status` and whatever a group gains later. Left out on purpose, because each
 * reaches beyond the project: the `proxy` subresources, Ingresses, and writes to endpoints, NADs, quotas or the namespace.
 */
const ADMIN_RULES: readonly PolicyRule[] = [
  // With the whole catalogue, an admin can bind any KubeVRole in the project.
  ...policyRulesOf(WHOLE_CATALOGUE),
  ...allow([...READ, ...WRITE], {
    '': ['pods', 'persistentvolumeclaims', 'serviceaccounts'],
    apps: ['deployments', 'replicasets', 'statefulsets', 'daemonsets', 'controllerrevisions'],
    batch: ['jobs', 'cronjobs'],
    policy: ['poddisruptionbudgets'],
    'coordination.k8s.io': ['leases'],
    'rbac.authorization.k8s.io': ['roles', 'rolebindings'],
    'snapshot.storage.k8s.io': ['volumesnapshots'],
    'kubevirt.io': ['virtualmachineinstances'],
    'instancetype.kubevirt.io': ['virtualmachineinstancetypes', 'virtualmachinepreferences'],
    'snapshot.kubevirt.io': ['virtualmachinesnapshots', 'virtualmachinerestores'],
    'export.kubevirt.io': ['virtualmachineexports'],
    'cdi.kubevirt.io': ['datasources'],
  }),
  ...allow(READ, {
    '': ['events', 'endpoints', 'resourcequotas', 'limitranges'],
    'events.k8s.io': ['events'],
    'discovery.k8s.io': ['endpointslices'],
    'metrics.k8s.io': ['pods'],
    'k8s.cni.cncf.io': ['network-attachment-definitions'],
    'snapshot.kubevirt.io': ['virtualmachinesnapshotcontents'],
  }),
  ...allow(['get'], {
    '': ['pods/log'],
    'subresources.kubevirt.io': ['virtualmachineinstances/guestosinfo', 'virtualmachineinstances/vnc/screenshot'],
  }),
  ...allow(['get', 'create'], { '': ['pods/exec', 'pods/attach', 'pods/portforward'] }),
  ...allow(['create'], {
    '': ['pods/eviction', 'serviceaccounts/token'],
    'cdi.kubevirt.io': ['datavolumes/source'],
    'upload.cdi.kubevirt.io': ['uploadtokenrequests'],
  }),
  ...allow(['get', 'update', 'patch'], {
    '': ['pods/ephemeralcontainers', 'pods/resize'],
    apps: ['deployments/scale', 'replicasets/scale', 'statefulsets/scale'],
  }),
  ...allow(['update'], {
    'subresources.kubevirt.io': [
      'virtualmachines/addvolume',
      'virtualmachines/removevolume',
      'virtualmachineinstances/addvolume',
      'virtualmachineinstances/removevolume',
      'virtualmachineinstances/pause',
      'virtualmachineinstances/unpause',
      'virtualmachineinstances/softreboot',
    ],
  }),
];

export function planAdminGrant({ metadata }: Project, naming: Naming): Grant {
  return {
    roleName: 'admin',
    bindingName: ORG_ADMIN,
    subject: adminsOf(metadata.namespace, naming),
    rules: ADMIN_RULES,
  };
}
