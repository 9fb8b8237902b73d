import { messageOf } from '../../system/progress.ts';
import { waitUntil } from '../../system/wait.ts';
import type { Chapter } from '../chapter.ts';
import { showApply } from '../manifests.ts';
import { command, confirm, quote } from '../narrator.ts';
import { obstacleToTenant, organization, projectNamespace } from './project.ts';
import { demoSubnet, subnets } from './subnet.ts';

const user = 'on-call';
const asOnCall = `--as=oidc:${user}`;

export const role: Chapter = {
  title: 'A role, which Kubernetes itself enforces',
  obstacle: obstacleToTenant,
  tell: async ({ cluster }) => {
    const isForbidden = (...args: string[]): Promise<boolean> =>
      cluster.kubectl(...args, asOnCall).then(
        () => false,
        (error: unknown) => messageOf(error).includes('(Forbidden)'),
      );
    const look = ['get', subnets, '-n', projectNamespace];
    confirm(await isForbidden(...look), `Without a binding, ${user} may not see the project's subnets.`);

    await showApply(cluster, 'role');
    const listing = await waitUntil(`${user} may look`, () => cluster.kubectl(...look, asOnCall));
    command(`kubectl ${look.join(' ')} ${asOnCall}`);
    quote(listing);
    confirm(listing.includes(demoSubnet.name), `With it, ${user} sees them.`);
    confirm(
      await isForbidden('delete', subnets, demoSubnet.name, '-n', projectNamespace),
      'Deleting one is forbidden.',
    );
    confirm(await isForbidden('get', subnets, '-n', organization), 'So is looking in another namespace.');
  },
};
