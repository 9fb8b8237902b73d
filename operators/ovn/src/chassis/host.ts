import { NO_API_ACCESS, NO_PRIVILEGES, type EnvVar } from '@keelson/api/core';
import type { OVNChassis } from '@keelson/api/ovn';
import { childName } from '../shared/labels.ts';
import { envOf, fieldEnv, mountOf, scriptsMount, type Mount } from '../shared/pod.ts';

// What the pods that work on a node's Open vSwitch share.

export const SCRIPTS_SUFFIX = 'chassis-scripts';

function hostMount(name: string, path: string, readOnly?: true): Mount {
  return mountOf(path, { name, hostPath: { path, type: 'DirectoryOrCreate' } }, readOnly);
}

export const OVS_RUN = hostMount('ovs-run', '/run/openvswitch');
export const OVN_RUN = hostMount('ovn-run', '/run/ovn');
/** Bridges, and the NICs that an administrator attached to them, outlast a reboot. */
export const OVS_DATA = hostMount('ovs-data', '/var/lib/openvswitch');
export const KERNEL_MODULES = hostMount('modules', '/lib/modules', true);

export function chassisScripts(chassis: OVNChassis): Mount {
  return scriptsMount(childName(chassis, SCRIPTS_SUFFIX));
}

export function nodesMount(chassis: OVNChassis): Mount {
  return mountOf('/etc/ovn/nodes', { name: 'nodes', configMap: { name: childName(chassis, 'nodes') } }, true);
}

/** Root owns the sockets. */
export const HOST_POD = { ...NO_API_ACCESS, hostNetwork: true, securityContext: { runAsUser: 0, runAsGroup: 0 } };

export const UNPRIVILEGED_ROOT = { ...NO_PRIVILEGES, seccompProfile: { type: 'RuntimeDefault' } };

export function nodeEnv({ spec }: OVNChassis): EnvVar[] {
  return [
    fieldEnv('NODE_NAME', 'spec.nodeName'),
    fieldEnv('NODE_IP', 'status.hostIP'),
    ...envOf({
      DATAPATH_TYPE: spec.datapath === 'userspace' ? 'netdev' : 'system',
      TUNNEL_INTERFACE: spec.tunnelInterface ?? '',
    }),
  ];
}
