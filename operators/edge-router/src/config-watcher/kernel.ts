import { digest } from '@keelson/reconcile-kit';
import {
  jsonOutput,
  output,
  readIfPresent,
  replaceFile,
  type Answer,
  type ObservedLink,
  type Run,
} from '@keelson/router';
import * as E from 'fp-ts/lib/Either.js';
import * as t from 'io-ts';
import { firewallChange } from '../dataplane/firewall-change.ts';
import { planOverlay, VXLAN } from '../dataplane/overlay.ts';
import type { Replica } from '../dataplane/replica.ts';
import { FRR_CONFIG_FOLDER } from '../shared/pod-layout.ts';

const LOADED_FIREWALL = `${FRR_CONFIG_FOLDER}/firewall.nft`;
const FIREWALL_CHANGE = `${FRR_CONFIG_FOLDER}/firewall-change.nft`;
/** nftables prints rules in its own words, so they are compared with what it printed when they were loaded. */
const FIREWALL_RECEIPT = `${FRR_CONFIG_FOLDER}/firewall.digest`;

/** Gives whether anything changed. */
export async function applyFirewall(run: Run, script: string): Answer<boolean> {
  const receiptFor = async (loaded: string | undefined): Promise<string> =>
    digest([loaded, (await run(['nft', '--stateless', 'list', 'table', 'inet', 'keelson'])).stdout]);
  const previous = await readIfPresent(LOADED_FIREWALL);
  const isIntact = (await readIfPresent(FIREWALL_RECEIPT)) === (await receiptFor(previous));
  if (isIntact && previous === script) return E.right(false);
  await replaceFile(FIREWALL_CHANGE, firewallChange(isIntact ? previous : undefined, script));
  const loaded = await output(run, ['nft', '--file', FIREWALL_CHANGE]);
  if (E.isLeft(loaded)) return loaded;
  await replaceFile(LOADED_FIREWALL, script);
  await replaceFile(FIREWALL_RECEIPT, await receiptFor(script));
  return E.right(true);
}

const tunnelsJson = t.array(
  t.type({
    tunnels: t.array(t.intersection([t.type({ vlan: t.number, tunid: t.number }), t.partial({ vlanEnd: t.number })])),
  }),
);

async function observeTunnels(run: Run, links: readonly ObservedLink[]): Answer<Map<number, number>> {
  if (!links.some(({ name }) => name === VXLAN)) return E.right(new Map());
  const printed = await jsonOutput(run, ['bridge', '-json', 'vlan', 'tunnelshow', 'dev', VXLAN], tunnelsJson);
  if (E.isLeft(printed)) return printed;
  const pairs = printed.right
    .flatMap(({ tunnels }) => tunnels)
    .flatMap(({ vlan, vlanEnd = vlan, tunid }) =>
      Array.from({ length: vlanEnd - vlan + 1 }, (_, index) => [vlan + index, tunid + index] as const),
    );
  return E.right(new Map(pairs));
}

/** Gives the commands that it ran. */
export async function applyOverlay(run: Run, replica: Replica, links: readonly ObservedLink[]): Answer<string[]> {
  const tunnels = await observeTunnels(run, links);
  if (E.isLeft(tunnels)) return tunnels;
  const steps = planOverlay(replica, { links, tunnels: tunnels.right });
  const failures: string[] = [];
  for (const { program, lines } of steps) {
    // With -force, one VPC's failure does not hold back the others.
    const done = await output(run, [program, '-force', '-batch', '-'], { input: `${lines.join('\n')}\n` });
    if (E.isLeft(done)) failures.push(done.left);
  }
  return failures.length > 0 ? E.left(failures.join('; ')) : E.right(steps.flatMap(({ lines }) => lines));
}
