import { expect, test } from '@jest/globals';
import { difference } from './config.ts';

const printed = `frr version 10.3
hostname a
!
vrf leftover
exit-vrf
!
router bgp 1
 neighbor 10.0.0.1 remote-as 2
 neighbor 10.0.0.1 password old-secret
 !
 address-family ipv4 unicast
  neighbor 10.0.0.1 activate
 exit-address-family
exit
end`;

test('layout, order, empty sections and default values make no difference', () => {
  const wanted = `router bgp 1
    address-family ipv6 unicast
    address-family ipv4 unicast
      neighbor  10.0.0.1 activate
    neighbor 10.0.0.1 password old-secret
    neighbor 10.0.0.1 port 179
    neighbor 10.0.0.1 remote-as 2`;
  expect(difference(wanted, printed)).toEqual({ missing: [], extra: [] });
});

test('a line in another section is a difference', () => {
  expect(difference(printed.replace('ipv4', 'ipv6'), printed)).toEqual({
    missing: [{ context: ['router bgp 1', 'address-family ipv6 unicast'], line: 'neighbor 10.0.0.1 activate' }],
    extra: [{ context: ['router bgp 1', 'address-family ipv4 unicast'], line: 'neighbor 10.0.0.1 activate' }],
  });
});

test('a changed password is a difference that shows neither password', () => {
  const found = difference(printed.replace('old-secret', 'new-secret'), printed);
  expect(found.missing).toHaveLength(1);
  expect(JSON.stringify(found)).not.toContain('secret');
});
