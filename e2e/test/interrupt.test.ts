// Starts labs of its own, one at a time, and so is not among the suites: `make lab-check` runs it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, globSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { cacheDir, cliPath, repoRoot } from '../src/paths.ts';
import { run } from '../src/system/run.ts';
import { waitUntil } from '../src/system/wait.ts';

const scratch = mkdtempSync(join(tmpdir(), 'lifecycle-'));
afterAll(() => rmSync(scratch, { recursive: true }));

// The lab's own programs inherit these, which is how they are found afterwards.
const env = { KEELSON_LAB_DIR: join(scratch, 'lab'), TMPDIR: scratch };

const start = () => {
  const args = [cliPath, 'run', '--cluster=lab', join(repoRoot, 'e2e/test/hold-a-pod.ts')];
  const child = spawn(process.execPath, args, { detached: true, env: { ...process.env, ...env } });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const exited = once(child, 'exit');
  return {
    dir: join(cacheDir(), 'passing-labs', String(child.pid)),
    container: () =>
      waitUntil('a pod runs', () => /containerd:\/\/(\w{64})/.exec(output)?.[1] ?? Promise.reject(output)),
    /** Signals the whole process group, as a terminal does. */
    end: async (signal: NodeJS.Signals) => {
      process.kill(-Number(child.pid), signal);
      return (await exited)[0];
    },
  };
};

const read = (file: string) => {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
};

const processesOf = (container = 'no container') =>
  globSync('/proc/[0-9]*').filter(
    (proc) => read(`${proc}/environ`).includes(scratch) || read(`${proc}/cgroup`).includes(container),
  );

const controlGroupsOf = (container: string) => globSync(`/sys/fs/cgroup/**/${container}`);

const host = () => ({
  mounts: read('/proc/self/mountinfo'),
  links: readdirSync('/sys/class/net'),
  folders: ['/etc/cni', '/run/containerd', '/var/lib/kubelet', '/var/log/pods', '/usr/libexec/kubernetes'].filter(
    existsSync,
  ),
  temporaryFiles: readdirSync(scratch).filter((name) => name.startsWith('keelson-')),
});

test('Ctrl-C with a pod running leaves nothing behind', async () => {
  const before = host();
  const lab = start();
  const container = await lab.container();
  expect(processesOf(container).length).toBeGreaterThan(10);
  expect(controlGroupsOf(container)).not.toEqual([]);

  expect(await lab.end('SIGINT')).toBe(130);
  expect(processesOf(container)).toEqual([]);
  expect(controlGroupsOf(container)).toEqual([]);
  expect(existsSync(lab.dir)).toBe(false);
  expect(host()).toEqual(before);
});

test('Ctrl-C while the lab starts leaves nothing behind', async () => {
  const lab = start();
  await waitUntil('the API server is starting', () => existsSync(join(lab.dir, 'logs/kube-apiserver.log')));

  expect(await lab.end('SIGINT')).toBe(130);
  expect(processesOf()).toEqual([]);
  expect(existsSync(lab.dir)).toBe(false);
});

test('the lab of a killed run ends by itself, and the next command removes its files', async () => {
  const lab = start();
  const container = await lab.container();

  await lab.end('SIGKILL');
  await waitUntil('its processes have ended', () => processesOf(container).length === 0);
  expect(existsSync(lab.dir)).toBe(true);
  await run([process.execPath, cliPath, 'down', '--cluster=lab'], { env });
  expect(existsSync(lab.dir)).toBe(false);
  expect(controlGroupsOf(container)).toEqual([]);
});
