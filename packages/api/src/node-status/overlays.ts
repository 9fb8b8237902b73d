import { defineKind, type Column, type ObjectOf } from '../kind.ts';
import * as s from '../schema/index.ts';
import { api, checkedOnNodes, hostSession, nodeSelector, rolloutColumns, rolloutStatus } from './common.ts';

const tunnel = {
  nodeSelector,
  vni: s.int32({ minimum: 1, maximum: 16777215 }).doc("Unique among a node's L3VNIs and L2VNIs."),
  vxlanport: s.int32({ minimum: 1, maximum: 65535 }).default(4789).doc('The UDP port of the tunnels.'),
  underlayAddressFamily: s
    .oneOf(['ipv4', 'ipv6'])
    .optional()
    .doc('The family of the tunnels. Nodes report `ipv6` as invalid, because FRR 10.3 has no IPv6 VTEPs.'),
};

const tunnelColumns: readonly Column[] = [
  { name: 'VNI', type: 'integer', jsonPath: '.spec.vni' },
  { name: 'VRF', type: 'string', jsonPath: '.spec.vrf' },
  ...rolloutColumns,
];

const routeTargets = s.array(checkedOnNodes, { maxItems: 100 }).optional();

export const L3VNI = defineKind({
  ...api,
  kind: 'L3VNI',
  plural: 'l3vnis',
  doc: 'A routed tenant network: a VRF on each selected node, joined to the others by EVPN type 5 routes.',
  spec: s
    .object({
      ...tunnel,
      vrf: checkedOnNodes.doc('A letter, then letters, digits, `_` or `-`; 15 characters at most. One L3VNI has it.'),
      hostsession: hostSession
        .rule(
          '!has(self.hostasn) || self.hostasn != self.asn',
          'hostasn must differ from asn; for iBGP set hosttype: internal',
        )
        .optional()
        .doc('A veth pair from the VRF to the host, with a BGP session on it.'),
      importRTs: routeTargets.doc('Route targets to import, as `ASN:n` or `IPv4:n`. If omitted, any `ASN:<vni>`.'),
      exportRTs: routeTargets.doc('Route targets to attach. If omitted, `<asn>:<vni>`.'),
    })
    .doc('The wanted network.'),
  status: rolloutStatus,
  columns: tunnelColumns,
});
export type L3VNI = ObjectOf<typeof L3VNI>;

const hostBridge = s
  .object({
    name: checkedOnNodes.optional().doc('A bridge that the node already has.'),
    autoCreate: s.boolean().default(false).doc('Makes the bridge `br-hs-<vni>`, and removes it with the L2VNI.'),
  })
  .rule('has(self.name) != self.autoCreate', 'set either name or autoCreate: true')
  .optional();

const hostMaster = s
  .object({
    type: s.oneOf(['linux-bridge', 'ovs-bridge']).doc('The kind of bridge.'),
    linuxBridge: hostBridge.doc('For `linux-bridge`.'),
    ovsBridge: hostBridge.doc('For `ovs-bridge`.'),
  })
  .rule(
    "has(self.linuxBridge) == (self.type == 'linux-bridge') && has(self.ovsBridge) == (self.type == 'ovs-bridge')",
    'type linux-bridge takes linuxBridge, and type ovs-bridge takes ovsBridge',
  );

export const L2VNI = defineKind({
  ...api,
  kind: 'L2VNI',
  plural: 'l2vnis',
  doc: 'One Ethernet segment across the selected nodes, offered to each host on the veth `host-e-<vni>`.',
  spec: s
    .object({
      ...tunnel,
      vrf: checkedOnNodes.optional().doc("An L3VNI's VRF, which routes the segment. If omitted, it is only bridged."),
      l2gatewayips: s
        .array(checkedOnNodes, { maxItems: 2 })
        .immutable()
        .optional()
        .doc('The gateway on every node, such as `10.1.0.1/24`; one for each family at most. Needs `vrf`. Immutable.'),
      hostmaster: hostMaster.optional().doc("The host's bridge for the veth. If omitted, you attach it yourself."),
    })
    .doc('The wanted segment.'),
  status: rolloutStatus,
  columns: tunnelColumns,
});
export type L2VNI = ObjectOf<typeof L2VNI>;

export const L3Passthrough = defineKind({
  ...api,
  kind: 'L3Passthrough',
  plural: 'l3passthroughs',
  doc: 'Routes between the host and the fabric itself, without a tunnel. A node takes the oldest that selects it.',
  spec: s
    .object({ nodeSelector, hostsession: hostSession.doc('The BGP session on the veth `pt-host`.') })
    .doc('The wanted session.'),
  status: rolloutStatus,
  columns: rolloutColumns,
});
export type L3Passthrough = ObjectOf<typeof L3Passthrough>;
