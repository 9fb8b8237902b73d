import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, describe, expect } from '@jest/globals';
import * as ip from '@keelson/ip';
import * as router from '@keelson/router';
import { startGuest } from '../src/guest/index.ts';
import { labTest, waitUntil } from '../src/harness/index.ts';

const { orThrow } = ip;
const address = (text) => orThrow(ip.parseAddress(text));
const cidr = (text) => orThrow(ip.parseCidr(text));
const addresses = (...texts) => texts.map((text) => orThrow(ip.parseInterfaceAddress(text)));

let guest, left, right;

beforeAll(async () => {
  guest = await startGuest();
  [left, right] = await Promise.all([guest.machine('left'), guest.machine('right')]);
  await left.connect('eth0', right, 'eth0');
  await left.connect('eth1', right, 'eth1');
  await left.sh(
    'ip address add 10.0.0.1/24 dev eth0; ip address add fd00::1/64 dev eth0 nodad; ip address add 10.1.0.1/24 dev eth1',
  );
  await right.sh(
    'ip address add 10.0.0.2/24 dev eth0; ip address add fd00::2/64 dev eth0 nodad; ip address add 10.1.0.2/24 dev eth1',
  );
});

afterAll(() => guest?.stop());

labTest('a program in the guest reaches a forwarded port until it is cut', async () => {
  const server = createServer((_, response) => response.end('x'.repeat(300_000))).listen(0, '127.0.0.1');
  try {
    await once(server, 'listening');
    const { port } = server.address();
    const fetch = `exec 3<>/dev/tcp/127.0.0.1/${port}; printf 'GET / HTTP/1.0\\r\\n\\r\\n' >&3; tail -1 <&3 | wc -c`;
    const channel = await left.forward(port);
    expect(await left.sh(fetch)).toBe('300000\n');
    await channel.stop();
    await expect(left.sh(fetch)).rejects.toThrow('Connection refused');
  } finally {
    server.close();
  }
});

describe('the kernel', () => {
  const converge = async (network) => orThrow(await router.convergeKernel(left.run, network));
  const tunnel = (vni) => ({ kind: 'vxlan', vni, local: address('10.1.0.1'), port: 4789 });
  const red = (vni = 100) => ({
    localTableLast: true,
    links: [
      { owner: 'red', name: 'eth0', device: { kind: 'existing' }, master: 'red' },
      { owner: 'red', name: 'vni', device: tunnel(vni), master: 'br', noLinkLocal: true },
      {
        owner: 'red',
        name: 'br',
        device: { kind: 'bridge' },
        master: 'red',
        mac: '02:00:00:00:00:01',
        addresses: addresses('10.5.0.1/24', 'fd05::1/64'),
      },
      { owner: 'red', name: 'red', device: { kind: 'vrf', table: 1001 } },
      { owner: 'red', name: 'near', device: { kind: 'veth', peer: 'far' }, mtu: 1400 },
      { owner: 'red', name: 'far', device: { kind: 'existing' }, master: 'red' },
    ],
    routes: [
      { owner: 'red', to: cidr('10.7.0.7/32'), via: address('10.0.0.2'), table: 1001 },
      { owner: 'red', to: cidr('fd07::/64'), via: address('fd00::2'), device: 'eth0', table: 1001 },
      { owner: 'main', to: cidr('0.0.0.0/0'), via: address('10.1.0.2') },
    ],
    rules: [
      { owner: 'red', family: 'IPv4', priority: 900, fwmark: 1001, table: 1001 },
      {
        owner: 'red',
        family: 'IPv6',
        priority: 900,
        from: cidr('fd09::9/128'),
        to: cidr('fd08::/64'),
        iif: 'eth1',
        table: 1001,
      },
    ],
  });

  labTest('a VRF carries its own routes, keeps the addresses of its members, and leaks nothing', async () => {
    await right.sh(
      'ip address add 10.7.0.7/32 dev lo; ip address add 10.8.0.8/32 dev lo; ip address add fd07::7/128 dev lo',
    );
    expect((await converge(red())).failures).toEqual([]);
    await waitUntil(
      'the VRF routes both families',
      async () => (await left.pings('10.7.0.7', '-I', 'red')) && left.pings('fd07::7', '-I', 'red'),
    );
    expect(await left.pings('10.8.0.8')).toBe(true);
    await expect(left.sh('ip route get 10.8.0.8 vrf red')).rejects.toThrow('No route to host');
    await expect(left.sh('ip route get 10.1.0.1 from 10.0.0.2 iif red')).rejects.toThrow('RTNETLINK');
  });

  labTest('a second pass changes nothing', async () => {
    expect(await converge(red())).toEqual({ changes: [], failures: [] });
  });

  labTest('drift is repaired, and a device whose fixed settings changed is made again', async () => {
    await left.sh(
      'ip link set dev br down; ip address add 10.6.0.1/24 dev br; ip route delete 10.7.0.7 table 1001; ip rule delete priority 900',
    );
    expect((await converge(red(200))).failures).toEqual([]);
    const links = orThrow(await router.observeLinks(left.run));
    expect(links.find(({ name }) => name === 'vni')).toMatchObject({ up: true, master: 'br', settings: { id: 200 } });
    expect(links.find(({ name }) => name === 'br').addresses.join()).toBe('10.5.0.1/24,fd05::1/64');
    expect(await left.pings('10.7.0.7', '-I', 'red')).toBe(true);
    expect((await converge(red(200))).changes).toEqual([]);
  });

  labTest("someone else's device is not adopted, and stops only what rests on it", async () => {
    await left.sh('ip link add blue type bridge');
    const links = [
      ...red(200).links,
      { owner: 'blue', name: 'blue', device: { kind: 'vrf', table: 1002 } },
      { owner: 'member', name: 'br-blue', device: { kind: 'bridge' }, master: 'blue' },
      { owner: 'green', name: 'green', device: { kind: 'vrf', table: 1003 } },
    ];
    const { failures } = await converge({ ...red(200), links });
    expect(failures).toEqual(
      ['blue', 'member'].map((owner) => ({ owner, message: expect.stringContaining('not ours') })),
    );
    expect(await left.sh('ip -brief link show type vrf')).toContain('green');
  });

  labTest('an empty network removes all that is ours, and nothing else', async () => {
    expect(
      (await converge({ links: [{ owner: 'uplink', name: 'eth0', device: { kind: 'existing' } }] })).failures,
    ).toEqual([]);
    expect(orThrow(await router.observeLinks(left.run)).map(({ name }) => name)).toEqual([
      'lo',
      'eth0',
      'eth1',
      'blue',
    ]);
    expect(
      await left.sh('for f in -4 -6; do ip $f route show table all proto 242; ip $f rule show priority 900; done'),
    ).toBe('');
    expect(await left.pings('10.0.0.2')).toBe(true);
  });
});

describe('FRR', () => {
  const config = (asn, peer, ...lines) => `
bfd
 profile slow
  detect-multiplier 30
  receive-interval 300
router bgp ${asn}
 no bgp ebgp-requires-policy
 no bgp network import-check
 neighbor ${peer} remote-as external
 neighbor ${peer} password hunter2
 neighbor ${peer} bfd
 neighbor ${peer} bfd profile slow
 neighbor ${peer} timers connect 2
 address-family ipv4 unicast
${lines.map((line) => `  ${line}\n`).join('')} exit-address-family
`;
  let program, frr;
  const reload = async (text) => JSON.parse(await left.sh(`node ${program}`, { input: text }));
  const learned = async () =>
    orThrow(await router.ribRoutes(right.run, 'IPv4', 'all'))
      .filter(({ protocol }) => protocol === 'bgp')
      .map(({ prefix }) => prefix);
  const good = config(1, '10.1.0.2', 'network 10.21.0.0/24');

  beforeAll(async () => {
    program = await guest.shareProgram('e2e/suites/router/reload-main.ts', 'reload.mjs');
    [frr] = await Promise.all([left.startFrr(), right.startFrr(config(2, '10.1.0.1'))]);
  });

  labTest('a reload takes effect, and an unchanged one does nothing', async () => {
    expect(await reload(good)).toMatchObject({ right: 'reloaded' });
    await waitUntil('the peer learns the prefix', async () => (await learned()).includes('10.21.0.0/24'));
    await waitUntil('BFD is up', async () => orThrow(await router.bfdPeers(left.run))[0]?.status === 'up');
    expect(await reload(good)).toMatchObject({ right: 'unchanged' });
    expect(orThrow(await router.bgpNeighbors(left.run))).toMatchObject([
      { vrf: 'default', peer: '10.1.0.2', remoteAsn: 2, state: 'Established', connectionsDropped: 0, prefixesSent: 1 },
    ]);
  });

  labTest('a refused line is named, and the last good configuration stays', async () => {
    const ownAddress = 'router bgp 1\n neighbor 10.1.0.1 remote-as 5\n neighbor 10.1.0.1 password hunter2\n';
    const outcome = await reload(config(1, '10.1.0.2', 'network 10.21.0.0/24', 'network 10.22.0.0/24') + ownAddress);
    expect(outcome.left.refused[0]).toEqual({ context: ['router bgp 1'], line: 'neighbor 10.1.0.1 remote-as 5' });
    expect(outcome.left.message).toMatch(/local system.*stays in force/);
    await waitUntil('bgpd logs the line that it refused', () => frr.stdout.includes('neighbor 10.1.0.1 password'));
    expect(JSON.stringify(outcome) + frr.stdout + frr.stderr).not.toContain('hunter2');
    await waitUntil('the half that FRR took is withdrawn', async () => (await learned()).join() === '10.21.0.0/24');
    expect(orThrow(await router.bgpNeighbors(left.run))).toMatchObject([{ connectionsDropped: 0 }]);
  });

  labTest('an instance that has a VNI, and the default one under it, can change their AS number', async () => {
    const withVrf = (asn, vrfAsn) =>
      `vrf red\n vni 100\nexit-vrf\n${config(asn, '10.1.0.2')}router bgp ${vrfAsn} vrf red\n bgp router-id 1.1.1.1\n`;
    await left.sh('ip link add name red up type vrf table 9');
    const evpn = (asn) => `router bgp ${asn}\n address-family l2vpn evpn\n  advertise-all-vni\n`;
    expect(await reload(withVrf(1, 1) + evpn(1))).toMatchObject({ right: 'reloaded' });
    expect(await reload(withVrf(1, 5) + evpn(1))).toMatchObject({ right: 'reloaded' });
    expect(await reload(withVrf(7, 5) + evpn(7))).toMatchObject({ right: 'reloaded' });
    expect(await reload(good)).toMatchObject({ right: 'reloaded' });
  });

  labTest('FRR stops whole when a daemon dies, and starts again on the last good configuration', async () => {
    await left.sh('kill -9 "$(cat /run/frr/bgpd.pid)"');
    expect((await frr.ended).code).toBe(1);
    expect(await reload(good)).toMatchObject({ left: { message: 'FRR is not running', refused: [] } });
    await left.startFrr();
    expect(await reload(good)).toMatchObject({ right: 'unchanged' });
  });
});
