import { defineKind, type ObjectOf } from '../kind.ts';
import * as s from '../schema/index.ts';
import type { TypeOf } from '../schema/schema.ts';
import {
  api,
  asn,
  checkedOnNodes,
  exactlyOne,
  nodeSelector,
  peerType,
  rolloutColumns,
  rolloutStatus,
} from './common.ts';

const milliseconds = s.int32({ minimum: 10, maximum: 60000 }).optional();
const seconds = s.integer({ minimum: 0, maximum: 65535 }).optional();
const restartSeconds = s.integer({ minimum: 1, maximum: 4095 });

const bfd = s.object({
  receiveInterval: milliseconds.doc('The shortest gap between received packets, in ms. 300 if omitted.'),
  transmitInterval: milliseconds.doc('The shortest gap between sent packets, in ms. 300 if omitted.'),
  detectMultiplier: s
    .int32({ minimum: 2, maximum: 255 })
    .optional()
    .doc('Lost packets that end the session. 3 if omitted.'),
  echoInterval: milliseconds.doc('The shortest gap between echo packets, in ms. 50 if omitted.'),
  echoMode: s.boolean().optional().doc('Sends echo packets.'),
  passiveMode: s.boolean().optional().doc('Waits for the neighbour to begin.'),
  minimumTTL: s.int32({ minimum: 1, maximum: 254 }).optional().doc('The lowest TTL accepted on a multihop session.'),
});

const addressFamily = s.object({
  type: s
    .oneOf(['ipv4unicast', 'ipv6unicast', 'evpn', 'ipv4vpn', 'ipv6vpn'])
    .rule("!(self in ['ipv4vpn', 'ipv6vpn'])", 'ipv4vpn and ipv6vpn need SRv6, which is not supported; use evpn')
    .doc('The family. `ipv4vpn` and `ipv6vpn` are refused.'),
});

const neighbor = s
  .object({
    asn: asn.optional().doc("The neighbour's AS number."),
    type: peerType.optional().doc("Accepts any other AS number from the neighbour, or the router's own."),
    address: checkedOnNodes.optional().doc("The neighbour's IPv4 or IPv6 address."),
    interface: checkedOnNodes.optional().doc('One of `interfaces`, for an unnumbered session.'),
    port: s.int32({ minimum: 0, maximum: 16384 }).optional().doc('The port to dial. 179 if omitted or 0.'),
    password: s.string({ maxLength: 128 }).optional().doc('A TCP MD5 password. Prefer `passwordSecret`.'),
    passwordSecret: s.objectName().optional().doc("A Secret in the chart's namespace, with the key `password`."),
    holdTimeSeconds: seconds.doc('The silence that ends the session: 0 for never, or at least 3. 180 if omitted.'),
    keepaliveTimeSeconds: seconds.doc('The gap between keepalives; FRR caps it at a third of the hold time.'),
    connectTimeSeconds: s
      .integer({ minimum: 1, maximum: 65535 })
      .optional()
      .doc('The wait between connection attempts.'),
    ebgpMultiHop: s.boolean().optional().doc('Allows an external neighbour that is not directly connected.'),
    addressFamilies: s
      .array(addressFamily, { keys: ['type'], maxItems: 4 })
      .optional()
      .doc(
        'What the session carries. If omitted: IPv4; EVPN when there is a `tunnelEndpoint`; and IPv6 for an IPv6 ' +
          'neighbour, or when the tunnel endpoint or an L3Passthrough has IPv6.',
      ),
    bfd: bfd.optional().doc('Turns on BFD. `{}` takes the defaults.'),
  })
  .rule(...exactlyOne('asn', 'type'))
  .rule(...exactlyOne('address', 'interface'))
  .rule('!has(self.password) || !has(self.passwordSecret)', 'set password or passwordSecret, not both')
  .rule(
    'has(self.holdTimeSeconds) == has(self.keepaliveTimeSeconds)',
    'set both holdTimeSeconds and keepaliveTimeSeconds, or neither',
  )
  .rule('!has(self.holdTimeSeconds) || !(self.holdTimeSeconds in [1, 2])', 'holdTimeSeconds must be 0 or at least 3')
  .rule(
    '!has(self.holdTimeSeconds) || !has(self.keepaliveTimeSeconds) || self.keepaliveTimeSeconds <= self.holdTimeSeconds',
    'keepaliveTimeSeconds must not be above holdTimeSeconds',
  );
export type Neighbor = TypeOf<typeof neighbor>;

const underlayInterface = s.object({
  type: s.oneOf(['NetworkDevice']).doc('What kind of interface it is.'),
  networkDevice: s.object({ interfaceName: checkedOnNodes.doc('Its name on the node.') }).doc('A device of the node.'),
});

export const Underlay = defineKind({
  ...api,
  kind: 'Underlay',
  plural: 'underlays',
  doc: "Connects the selected nodes' routers to the fabric. A node takes one Underlay: the oldest that selects it.",
  spec: s
    .object({
      nodeSelector,
      asn: asn.doc("The routers' AS number."),
      routeridcidr: checkedOnNodes.default('10.0.0.0/24').doc('The IPv4 network that router IDs come from.'),
      interfaces: s
        .array(underlayInterface, { minItems: 1, maxItems: 128 })
        .doc('Devices that move into the router, with their addresses, until the Underlay lets them go.'),
      neighbors: s.array(neighbor, { minItems: 1, maxItems: 128 }).doc('BGP neighbours in the fabric.'),
      tunnelEndpoint: s
        .object({
          cidrs: s.array(checkedOnNodes, { minItems: 1, maxItems: 2 }).doc('At most one network of each family.'),
        })
        .optional()
        .doc("Where each node's VTEP address comes from. L3VNIs and L2VNIs need an IPv4 one."),
      gracefulRestart: s
        .object({
          restartTimeSeconds: restartSeconds.default(120).doc('How long neighbours wait for this router to return.'),
          stalePathTimeSeconds: restartSeconds.default(360).doc("How long a restarting neighbour's routes are kept."),
        })
        .optional()
        .doc('Turns on BGP graceful restart, for sessions that begin from then on.'),
      isis: s.opaque().optional().doc('Refused: IS-IS is not supported.'),
      srv6: s.opaque().optional().doc('Refused: SRv6 is not supported.'),
    })
    .rule('!has(self.isis)', 'IS-IS is not supported; remove spec.isis and reach the fabric through spec.neighbors')
    .rule('!has(self.srv6)', 'SRv6 is not supported; remove spec.srv6 and use VXLAN through spec.tunnelEndpoint')
    .doc('The wanted connection to the fabric.'),
  status: rolloutStatus,
  columns: [{ name: 'ASN', type: 'integer', jsonPath: '.spec.asn' }, ...rolloutColumns],
});
export type Underlay = ObjectOf<typeof Underlay>;
