// Starts a pod, prints the ID of its container, and waits to be interrupted.
import { setTimeout as delay } from 'node:timers/promises';
import { Cluster } from '../src/harness/cluster.ts';

const cluster = new Cluster();
const namespace = await cluster.createNamespace('held');
await cluster.kubectl('run', 'held', '--namespace', namespace, '--image', await cluster.image('pause'));
await cluster.waitFor('pod/held', 'Ready', { namespace });
const containerId = '--output=jsonpath={.status.containerStatuses[0].containerID}';
process.stdout.write(`${await cluster.kubectl('get', 'pod/held', '--namespace', namespace, containerId)}\n`);
await delay(3_600_000);
