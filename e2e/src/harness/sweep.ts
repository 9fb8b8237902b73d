import type { Session } from '../providers/target.ts';
import { lines, run } from '../system/run.ts';
import { Kubectl } from './kubectl.ts';

export const sessionLabel = 'e2e.keelson.local/session';
/** Marks a namespace that holds a Helm release, and names it. */
export const releaseLabel = 'e2e.keelson.local/release';

export const helm = (session: Session, args: readonly string[], input?: string): Promise<string> =>
  run(['helm', `--kubeconfig=${session.target.kubeconfig}`, ...args], { input });

export const namespacesOf = async (session: Session, ...selectors: string[]): Promise<string[]> => {
  const selector = [`${sessionLabel}=${session.id}`, ...selectors].join(',');
  const names = '--output=jsonpath={range .items[*]}{.metadata.name}{"\\n"}{end}';
  return lines(
    await new Kubectl(session.target.kubeconfig).kubectl('get', 'namespaces', '--selector', selector, names),
  );
};

export const deleteNamespaces = async (session: Session, names: readonly string[]): Promise<void> => {
  if (names.length === 0) return;
  const options = ['--ignore-not-found', '--timeout=3m'];
  await new Kubectl(session.target.kubeconfig).kubectl('delete', 'namespaces', ...options, ...names);
};

export const uninstall = async (session: Session, namespace: string): Promise<void> => {
  for (const release of lines(
    await helm(session, ['list', '--short', '--deployed', '--failed', '--pending', '--namespace', namespace]),
  )) {
    await helm(session, ['uninstall', release, '--namespace', namespace]);
  }
};

/** Removes what a session made. The operators go last, because they have finalizers to release. */
export const sweep = async (session: Session): Promise<void> => {
  try {
    await deleteNamespaces(session, await namespacesOf(session, `!${releaseLabel}`));
  } finally {
    const releases = await namespacesOf(session, releaseLabel);
    for (const namespace of releases) await uninstall(session, namespace);
    await deleteNamespaces(session, releases);
  }
};
