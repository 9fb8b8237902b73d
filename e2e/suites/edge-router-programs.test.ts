// What the operator writes, checked by the real programs of the images. It needs no cluster and no VRFs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, describe, expect } from '@jest/globals';
import { transactAt } from '@keelson/northbound';
import { freePort } from '@keelson/testing';
import * as fc from 'fast-check';
import { firewallChange } from '../../operators/edge-router/src/dataplane/firewall-change.ts';
import { firewallOf } from '../../operators/edge-router/src/dataplane/firewall.ts';
import { frrConfigOf } from '../../operators/edge-router/src/dataplane/frr.ts';
import { syncSessions } from '../../operators/edge-router/src/northbound/bfd-sessions.ts';
import { scenario } from '../../operators/edge-router/test/arbitraries.ts';
import { firstReplica, plan } from '../../operators/edge-router/test/fixtures.ts';
import { labTest, waitUntil } from '../src/harness/index.ts';
import { imageRoot } from '../src/images/root.ts';
import { run } from '../src/system/run.ts';

const ENTER = 'mount -t tmpfs tmpfs "$0/tmp"; mount --rbind /dev "$0/dev"; exec chroot "$0" bash -ec "$1"';
const inImage = (root, script) => ['unshare', '--mount', 'sh', '-ec', ENTER, root, script];

labTest("FRR's parser accepts whatever is rendered", async () => {
  const root = await imageRoot('router');
  const check = (input) => run(inImage(root, 'cat >/tmp/frr.conf; vtysh -C -f /tmp/frr.conf'), { input });
  await expect(check('router bgp 1\n neighbour\n')).rejects.toThrow('neighbour');
  const property = fc.asyncProperty(scenario, async ({ spec, parts }) => {
    await check(frrConfigOf(firstReplica(plan(spec, parts).status)));
  });
  await fc.assert(property, { seed: 7, numRuns: 40, endOnFailure: true });
});

labTest("FRR starts with no more programs than Alpine's busybox has, and logs no password", async () => {
  const script = `
    mount -t tmpfs tmpfs /run; mount -t tmpfs tmpfs /etc/frr; mount -t tmpfs tmpfs /var/lib/frr; mount -t proc proc /proc
    mkdir /tmp/bin; for program in grep install rm touch vtysh; do ln -s "$(command -v $program)" /tmp/bin; done
    printf 'router bgp 1\\n neighbor 192.0.2.1 password hunter2\\n' >/etc/frr/frr.conf
    PATH=/tmp/bin /bin/bash /usr/local/bin/start-frr >/tmp/log 2>&1 &
    until [ -e /run/frr/started ] && grep -q password /tmp/log; do kill -0 $! || { cat /tmp/log; exit 1; }; sleep 0.1; done
    cat /tmp/log`;
  const log = await run([
    'unshare',
    '--net',
    '--pid',
    '--fork',
    '--kill-child',
    ...inImage(await imageRoot('router'), script),
  ]);
  expect(log).toContain('password (redacted)');
  expect(log).not.toMatch(/hunter2|command not found/);
});

const scenarios = await fc.sample(scenario, { seed: 7, numRuns: 40 });

describe('a change of the firewall', () => {
  const firewalls = scenarios.map(({ spec, parts }) => firewallOf(firstReplica(plan(spec, parts).status)));
  const load = (loaded, wanted) => `cat >/tmp/nft <<'END'\n${firewallChange(loaded, wanted)}\nEND\nnft -f /tmp/nft`;
  const changes = firewalls.map((wanted, index) => load(firewalls[index - 1], wanted));
  const inOwnNetwork = async (lines) =>
    run(['unshare', '--net', '--pid', '--fork', ...inImage(await imageRoot('router'), 'bash -e')], {
      input: lines.join('\n'),
    });

  labTest('leaves what a fresh load would', async () => {
    const tablesAfter = async (loads) =>
      (await inOwnNetwork(loads.flatMap((each) => [each, 'nft list ruleset'])))
        .split(/^table .*/m)
        .map((table) => table.match(/^\t\w[^]*?^\t}/gm)?.sort());
    const fresh = await tablesAfter(firewalls.map((wanted) => load(undefined, wanted)));
    expect(new Set(fresh.map(String)).size).toBeGreaterThan(30);
    expect(await tablesAfter(changes)).toEqual(fresh);
  });

  labTest('keeps the chains that are hooked into the kernel', async () => {
    const listed = await inOwnNetwork(changes.flatMap((change) => [change, 'nft --handle list table inet keelson']));
    const handles = listed.match(/^(table inet keelson|\tchain (input|forward)) \{ # handle \d+$/gm);
    expect([handles.length, new Set(handles).size]).toEqual([3 * changes.length, 3]);
  });
});

describe('BFD sessions in a Northbound database', () => {
  let server;

  afterAll(async () => {
    if (server?.kill()) await once(server, 'close');
  });

  labTest(
    'are made, guard traffic once they have been up, are retimed and removed, and those of others stay',
    async () => {
      const [root, port] = [await imageRoot('ovn'), await freePort()];
      const address = `tcp:127.0.0.1:${port}`;
      const serve = `ovsdb-tool create /tmp/nb.db /usr/share/ovn/ovn-nb.ovsschema; exec ovsdb-server /tmp/nb.db --unixctl=/tmp/ctl --remote=ptcp:${port}:127.0.0.1`;
      const [program, ...args] = inImage(root, serve);
      server = spawn(program, args, { stdio: 'ignore' });
      const nbctl = async (words) => (await run(inImage(root, `ovn-nbctl --db=${address} ${words}`))).trim();
      await waitUntil('the database answers', () => nbctl('show'), { timeoutMs: 60_000 });
      const addPolicy = `lr-policy-add shop 100 'ip4.src == 10.0.1.0/24' reroute 172.31.0.2,172.31.0.3`;
      const addProbe = `lr-policy-add shop 1 'ip4.src == 0.0.0.0' reroute 172.31.0.2,172.31.0.3`;
      await nbctl(`lr-add shop -- ${addPolicy} -- ${addProbe} -- create BFD logical_port=theirs dst_ip=10.9.9.9`);

      // The first address is a member that is down.
      const transact = transactAt(`tcp:127.0.0.1:${await freePort()},${address}`);
      const vpcs = [{ logicalRouter: 'shop', port: 'bfd@shop', addresses: ['172.31.0.2', '172.31.0.3'] }];
      const wanted = {
        owner: 'edge',
        minTx: 100,
        minRx: 200,
        multi: 3,
        priorities: [100, 31001],
        probePriority: 1,
        vpcs,
      };
      const sessions = async () =>
        (await nbctl('--format=csv --no-headings --data=bare --columns=dst_ip,min_tx list BFD')).split('\n').sort();
      const linked = async (priority = 100) =>
        (await nbctl(`--bare --columns=bfd_sessions find Logical_Router_Policy priority=${priority}`))
          .split(' ')
          .filter(Boolean);

      await syncSessions(transact, wanted);
      expect(await sessions()).toEqual(['10.9.9.9,', '172.31.0.2,100', '172.31.0.3,100']);
      const [answering, silent] = await linked(1);
      expect(await linked()).toEqual([]);

      // The first release tied every session to the policy.
      const policy = await nbctl('--bare --columns=_uuid find Logical_Router_Policy priority=100');
      await nbctl(`set Logical_Router_Policy ${policy} bfd_sessions=${silent}`);
      await nbctl(`set BFD ${answering} status=up -- set BFD ${silent} status=down`);
      await syncSessions(transact, wanted);
      expect(await linked()).toEqual([answering]);

      await nbctl(`lr-policy-del shop -- ${addPolicy} -- ${addProbe} -- set BFD ${answering} status=down`);
      expect((await syncSessions(transact, { ...wanted, minTx: 500 })).down).toHaveLength(2);
      expect(await linked()).toEqual([answering]);
      expect(await sessions()).toEqual(['10.9.9.9,', '172.31.0.2,500', '172.31.0.3,500']);

      await syncSessions(transact, { ...wanted, vpcs: [] });
      expect([await sessions(), await linked()]).toEqual([['10.9.9.9,'], []]);
    },
  );
});
