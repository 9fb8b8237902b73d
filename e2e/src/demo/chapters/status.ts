import { s } from '@keelson/api';
import { Subnet } from '@keelson/api/network';
import * as E from 'fp-ts/lib/Either.js';
import type { Cluster } from '../../harness/cluster.ts';
import { lines } from '../../system/run.ts';
import { waitUntil } from '../../system/wait.ts';
import type { Chapter } from '../chapter.ts';
import { installed, operators } from '../charts.ts';
import { showApply } from '../manifests.ts';
import { confirm, narrate, showKubectl } from '../narrator.ts';
import { keelson, showKeelson } from '../plugin.ts';
import { startCentral } from './ovn-control-plane.ts';
import { createProject, demoProject, organization, projectNamespace } from './project.ts';
import { subnets } from './subnet.ts';

const overview = s.object({
  operators: s.array(s.object({ state: s.string() })),
  unhealthy: s.array(s.object({ namespace: s.string().optional(), name: s.string(), state: s.string() })),
});

/** Objects in other namespaces are not the demo's to answer for. */
const awaitHealth = (cluster: Cluster, namespaces: readonly string[]): Promise<number> =>
  waitUntil("the demo's objects are healthy", async () => {
    const { stdout, stderr } = await keelson(cluster, 'status', '--output=json');
    const decoded = overview.decode(stdout === '' ? undefined : JSON.parse(stdout));
    if (E.isLeft(decoded)) throw new Error(stderr + stdout);
    const unhealthy = decoded.right.unhealthy.filter(({ namespace = '' }) => namespaces.includes(namespace));
    if (unhealthy.length > 0) throw new Error(JSON.stringify(unhealthy));
    return decoded.right.operators.filter(({ state }) => state === 'Running').length;
  });

const traceMistake = async (cluster: Cluster): Promise<void> => {
  const mistake = { namespace: projectNamespace, name: 'caches' };
  narrate('Now the tenant misspells the name of its VPC.');
  await showApply(cluster, 'mistake');
  await waitUntil('the operator has seen it', async () =>
    Boolean((await cluster.client.get(Subnet, mistake))?.status?.conditions),
  );
  const { code, stdout } = await showKeelson(cluster, 'status', `project/${demoProject.name}`, '-n', organization);
  confirm(
    code === 1 && lines(stdout).some((line) => /Cause:.*defualt/.test(line)),
    "The project's tree ends at the cause, and the exit code is 1.",
  );
  await showKubectl(cluster, 'delete', subnets, mistake.name, '-n', projectNamespace, '--timeout=2m');
};

export const status: Chapter = {
  title: 'What is wrong, in one command',
  tell: async (stage) => {
    const { cluster } = stage;
    if (stage.hasStarted(createProject)) await traceMistake(cluster);

    const places = [...(await installed(stage, ...operators)), await stage.once(startCentral)];
    const running = await awaitHealth(cluster, [organization, projectNamespace, ...places.map((it) => it.namespace)]);
    await showKeelson(cluster, 'status');
    confirm(running === operators.length, 'Every operator runs, and all that the demo made is healthy.');
  },
};
