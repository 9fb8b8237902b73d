import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { repoRoot } from '../paths.ts';
import type { Session } from '../providers/target.ts';
import { messageOf, say } from '../system/progress.ts';
import { lastLines, lines } from '../system/run.ts';
import { Kubectl } from './kubectl.ts';
import { namespacesOf } from './sweep.ts';

/** Prints the state of a session's namespaces, and saves their objects, events and logs. Secrets are left out. */
export const diagnose = async (session: Session, title: string): Promise<void> => {
  const dir = join(repoRoot, '.cache/diagnostics', `${session.id}-${title.replaceAll(/\W+/g, '-').slice(0, 80)}`);
  mkdirSync(dir, { recursive: true });
  const cluster = new Kubectl(session.target.kubeconfig);

  for (const namespace of await namespacesOf(session)) {
    const read = (...args: string[]): Promise<string> =>
      cluster.kubectl('--namespace', namespace, '--request-timeout=20s', ...args).catch(messageOf);
    const save = (name: string, text: string): void => writeFileSync(join(dir, `${namespace}.${name}`), text);

    const pods = await read('get', 'pods', '--output=wide');
    const events = await read('events');
    save('events.txt', events);
    save('workloads.yaml', await read('get', 'all,persistentvolumeclaims,configmaps', '--output=yaml'));
    save('keelson.yaml', await read('get', 'keelson', '--output=yaml'));
    for (const [pod = '', , , restarts] of lines(pods)
      .slice(1)
      .map((row) => row.split(/\s+/))) {
      const logs = ['logs', pod, '--all-containers', '--prefix', '--ignore-errors', '--tail=2000'];
      save(`${pod}.log`, await read(...logs));
      if (restarts !== '0') save(`${pod}.previous.log`, await read(...logs, '--previous'));
    }
    const warnings = lines(events).filter((event) => event.includes(' Warning '));
    say(`\nNamespace ${namespace}\n${pods}${lastLines(warnings.join('\n'), 10)}`);
  }
  say(`\nObjects, events and logs are in ${dir}\n`);
};
