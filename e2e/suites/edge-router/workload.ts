// A tenant's pod, on an ordinary node, and what it can tell of the way out of its VPC.
import { Pod } from '@keelson/api/core';
import { podAnnotation, PRIMARY_PROVIDER } from '@keelson/api/kube-ovn';
import { waitUntil } from '../../src/harness/index.ts';
import { ask, SERVER_COMMAND } from './probe.ts';

const PING_INTERVAL_MS = 50;

export class Workload {
  address;
  #cluster;
  #at;

  constructor(cluster, at) {
    this.#cluster = cluster;
    this.#at = at;
  }

  static async start(cluster, image, at, logicalSwitch) {
    const annotations = { [podAnnotation(PRIMARY_PROVIDER, 'logical_switch')]: logicalSwitch };
    const containers = [{ name: 'main', image, command: [...SERVER_COMMAND, '0.0.0.0', '7'] }];
    const spec = { terminationGracePeriodSeconds: 0, containers };
    await cluster.client.apply(Pod.draft({ metadata: { ...at, annotations }, spec }));
    await cluster.waitFor(`pod/${at.name}`, 'Ready', at);
    const workload = new Workload(cluster, at);
    workload.address = (await cluster.client.get(Pod, at)).status.podIP;
    return workload;
  }

  run = (command) => this.#cluster.tryExec(this.#at.name, command, this.#at);

  #sh(script) {
    return this.#cluster.exec(this.#at.name, ['bash', '-ec', script], this.#at);
  }

  /** Over TCP. The answer is `<the server's name> <the source that it saw> tcp`. */
  ask(address) {
    return ask(this, this.address, address, { protocol: 'tcp' });
  }

  /** Gives true if every address answers, and throws if not. */
  async ping(addresses) {
    const each = `ping -n -c 1 -W 2 {} >/dev/null || { echo no answer from {}; exit 1; }`;
    await this.#sh(`printf '%s\\n' ${addresses.join(' ')} | xargs -P 0 -I {} sh -c '${each}'`);
    return true;
  }

  /** Pings every address until stopped. */
  async stream(addresses) {
    const start = (to) => `ping -n -D -i ${PING_INTERVAL_MS / 1000} ${to} >/tmp/pings/${to} 2>&1 & echo $!`;
    const pids = await this.#sh(['rm -rf /tmp/pings; mkdir /tmp/pings', ...addresses.map(start)].join('\n'));
    const counts = async () =>
      (await this.#sh(`cd /tmp/pings; grep -ch 'bytes from' ${addresses.join(' ')}`)).trim().split('\n').map(Number);
    const flowing = async () => {
      const before = await waitUntil('a ping is answered', counts);
      const grown = async () => (await counts()).every((count, index) => count >= before[index] + 10);
      await waitUntil('the pings to every address are answered', grown, { timeoutMs: 120_000 });
    };
    const outcome = (log, to) => {
      const answers = [...log.matchAll(/^(.*):\[([\d.]+)\] \d+ bytes from .* icmp_seq=(\d+)/gm)].filter(
        ([, file]) => file === to,
      );
      const sequences = new Set(answers.map((answer) => Number(answer[3])));
      const gaps = answers.slice(1).map((answer, index) => (Number(answer[2]) - Number(answers[index][2])) * 1000);
      const sent = Math.max(...sequences);
      const startedAt = Number(answers[0][2]) * 1000;
      const lost = Array.from({ length: sent }, (_, index) => index + 1)
        .filter((sequence) => !sequences.has(sequence))
        .map((sequence) => `ping ${sequence}, near ${new Date(startedAt + sequence * PING_INTERVAL_MS).toISOString()}`);
      return { to, sent, lost, longestGapMs: Math.round(Math.max(...gaps)) };
    };
    await flowing();
    return {
      flowing,
      stop: async () => {
        await flowing();
        const log = await this.#sh(`kill ${pids.replaceAll('\n', ' ')}; cd /tmp/pings; grep -H '' *`);
        return addresses.map((to) => outcome(log, to));
      },
    };
  }
}
