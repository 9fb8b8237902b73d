import { join } from 'node:path';
import { eventually, freePort, Process, type ControlPlane } from '@keelson/testing';

export interface ScrapeTarget {
  readonly url: string;
  /** What the chart's ServiceMonitor or PodMonitor would add. */
  readonly labels: Record<string, string>;
}

/** A real Prometheus on loopback. It does not start if a rule is malformed. */
export class Prometheus {
  readonly #url: string;

  static async start(
    plane: ControlPlane,
    targets: readonly ScrapeTarget[],
    groups: readonly object[],
  ): Promise<Prometheus> {
    const config = {
      global: { scrape_interval: '2s', evaluation_interval: '2s' },
      rule_files: [plane.writeFile('rules.json', JSON.stringify({ groups }))],
      scrape_configs: [
        {
          job_name: 'keelson',
          honor_labels: true,
          static_configs: targets.map(({ url, labels }) => ({ targets: [new URL(url).host], labels })),
        },
      ],
    };
    const address = `127.0.0.1:${await freePort()}`;
    const server = new Process('prometheus', [
      `--config.file=${plane.writeFile('prometheus.json', JSON.stringify(config))}`,
      `--storage.tsdb.path=${join(plane.folder, 'tsdb')}`,
      `--web.listen-address=${address}`,
    ]);
    plane.onStop(() => server.stop());
    const prometheus = new Prometheus(`http://${address}`);
    await server.whileRunning((signal) =>
      eventually(async () => (await prometheus.query('up == 1')).length === targets.length, { signal }),
    );
    return prometheus;
  }

  private constructor(url: string) {
    this.#url = url;
  }

  async query(query: string) {
    return (await this.#get(`query?${new URLSearchParams({ query }).toString()}`)).result;
  }

  /** Those that fire, and those that will once their time is up. */
  async alerts() {
    return (await this.#get('alerts')).alerts;
  }

  async #get(path: string) {
    const answer = await (await fetch(`${this.#url}/api/v1/${path}`)).json();
    if (answer.status !== 'success') throw new Error(`${decodeURIComponent(path)}: ${answer.error}`);
    return answer.data;
  }
}
