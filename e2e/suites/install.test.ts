import { globSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { OPERATORS, OUR_KINDS } from '@keelson/api/catalogue';
import { ConfigMap, Pod } from '@keelson/api/core';
import { Project } from '@keelson/api/iam';
import { operatorsWith, ROOT, VERSION, writeDist } from '@keelson/devtools';
import { ControlPlane, eventually, run, waitForReady, type RunningOperator } from '@keelson/testing';
import { imagesOfChart } from '../src/images/of-charts.ts';
import { imageRef } from '../src/images/recipe.ts';
import { Platform } from './install/platform.ts';

// What `make dist` writes, used from a folder outside the checkout, on control planes of this suite's own.

const NAMES = operatorsWith('src/chart.ts');
const ADMISSION =
  'validatingwebhookconfigurations,mutatingwebhookconfigurations,validatingadmissionpolicies,validatingadmissionpolicybindings';
const outside = mkdtempSync(join(tmpdir(), 'keelson-'));
const dist = join(outside, 'dist');
const chartOf = (name: string) => join(dist, 'charts', `keelson-${name}-${VERSION}.tgz`);
const namesOf = (objects) => objects.map(({ metadata }) => metadata.name).sort();
const crdsOf = (kinds) => kinds.map(({ plural, group }) => `${plural}.${group}`).sort();

beforeAll(() => writeDist(dist));
afterAll(() => rmSync(outside, { recursive: true }));

test('the plain CRDs apply, and kubectl finds the plugin that npm installs from the tarball', async () => {
  const prefix = join(outside, 'npm');
  await run(
    'npm',
    ['install', '--global', '--offline', `--prefix=${prefix}`, join(dist, `kubectl-keelson-${VERSION}.tgz`)],
    {
      env: { HOME: outside },
    },
  );
  const plane = await ControlPlane.start();
  try {
    const env = { PATH: join(prefix, 'bin') + delimiter + process.env['PATH'], KUBECONFIG: plane.kubeconfig };
    await plane.kubectl(['apply', `--filename=${join(dist, 'crds')}`]);
    await plane.awaitKinds(crdsOf(OUR_KINDS));
    expect(await run('kubectl', ['keelson', '--version'], { env })).toBe(`${VERSION}\n`);
    expect(await run('kubectl', ['__complete', 'keelson', 'vali'], { env })).toMatch(/^validate\t/);
    await eventually(async () => {
      const { operators } = JSON.parse(await run('kubectl', ['keelson', 'status', '-o', 'json'], { env }));
      expect(operators).toEqual(OPERATORS.map(({ name }) => ({ name, state: 'Removed' })));
    });
  } finally {
    await plane.stop();
  }
});

test.each(NAMES)('one value points every image of %s at what make push puts in a registry', async (name) => {
  const rendered = await run('helm', ['template', chartOf(name), '--set=image.registry=registry.example.com/team']);
  const images = [...rendered.matchAll(/^ +(?:image: |- "--[\w-]*image=)"?([^"\s]+)/gm)].map(([, image]) => image);
  const pushed = (await imagesOfChart(name)).map((image) => imageRef(image, VERSION, 'registry.example.com/team'));
  expect(new Set(images)).toEqual(new Set(pushed));
});

test('network renders the same DNS with the reused values of a chart that had none for it', async () => {
  const render = (...flags: string[]) =>
    run('helm', ['template', chartOf('network'), '--show-only=templates/vpc-dns.yaml', ...flags]);
  expect(await render('--set=vpcDns=null,clusterDomain=null')).toBe(await render());
});

test("the docs' helm commands render each packaged chart from the user's registry", async () => {
  const pages = globSync(join(ROOT, 'docs/*.md')).map((page) => readFileSync(page, 'utf8'));
  const commands = pages.flatMap((page) => page.match(/^helm install (.*\\\n)*.*/gm) ?? []);
  // The docs give the command once, for the network chart.
  const forEachChart = (command) => NAMES.map((name) => command.replaceAll('keelson-network', `keelson-${name}`));
  const script = [
    'cd "$0"',
    ...commands.flatMap(forEachChart).map((command) => command.replace('install', 'template')),
  ].join('\n');
  const rendered = await run('bash', ['-ec', script, outside], { env: { REGISTRY: 'registry.example.com/docs' } });
  for (const name of NAMES) expect(rendered).toContain(`registry.example.com/docs/keelson-${name}-operator:`);
});

describe.each(['helm', 'helm3'])('with %s', (program) => {
  let platform: Platform;
  beforeAll(async () => void (platform = await Platform.start(program)));
  afterAll(() => platform.plane.stop());

  const install = (name: string) => platform.helm('install', name, chartOf(name), '--create-namespace');
  const upgrade = (name: string) => platform.helm('upgrade', name, chartOf(name), '--set=logLevel=debug');
  const leftByHelm = async () =>
    namesOf(
      await platform.list(
        `${ADMISSION},clusterroles,clusterrolebindings,deployments,daemonsets`,
        '--selector=app.kubernetes.io/managed-by=Helm',
      ),
    );

  const expectOnlyTenantsDnsLeft = async () =>
    expect((await leftByHelm()).filter((name) => name !== 'keelson-network-vpc-dns')).toEqual([]);

  async function withOperators(work: () => Promise<unknown>) {
    const operators: RunningOperator[] = [];
    for (const name of NAMES) operators.push(await platform.startOperator(name));
    await work();
    // One operator's last write may wake another.
    for (const operator of [...operators, ...operators]) await operator.idle();
    await Promise.all(operators.map((operator) => operator.stop()));
  }

  test("network leaves an administrator's VPC DNS settings alone, adds what is missing, and keeps it all", async () => {
    const { client } = platform.plane;
    const at = (name: string) => ({ name, namespace: 'kube-system' });
    const own = await client.create(
      ConfigMap.draft({ metadata: at('vpc-dns-config'), data: { 'coredns-vip': '10.96.0.3' } }),
    );
    await install('network');
    await platform.helm('upgrade', 'network', chartOf('network'), '--set=vpcDns.upstreams={192.0.2.53}');
    await platform.helm('uninstall', 'network');

    expect(await client.get(ConfigMap, at('vpc-dns-config'))).toEqual(own);
    expect((await client.get(ConfigMap, at('vpc-dns-corefile')))?.data?.['Corefile']).toContain('forward . 192.0.2.53');
    const servers = '--as=system:serviceaccount:kube-system:vpc-dns';
    expect(await platform.plane.kubectl([servers, 'get', 'services', '--all-namespaces'])).toContain('kubernetes');
    await client.delete(ConfigMap, own.metadata);
    await platform.plane.kubectl(['delete', 'crd', '--all']);
  });

  test.each(NAMES)('%s installs, runs, upgrades and uninstalls alone', async (name) => {
    await install(name);
    const operator = await platform.startOperator(name);
    await operator.idle();
    await upgrade(name);
    await operator.stop();
    await platform.helm('uninstall', name);

    await expectOnlyTenantsDnsLeft();
    const crds = crdsOf(OPERATORS.find((entry) => entry.name === name).kinds);
    expect(namesOf(await platform.list('crds'))).toEqual(crds);
    await platform.plane.kubectl(['delete', 'crd', ...crds]);
  });

  // Between them, the two orders put each chart both before and after each other one.
  test('together and in either order, uninstalling keeps all data and blocks nothing, and reinstalling changes no child', async () => {
    const { plane } = platform;
    const stopNeighbours = await platform.startNeighbours();
    for (const name of NAMES) await install(name);
    // Nothing here can serve the webhooks behind their Services. The upgrade puts them back.
    await plane.kubectl(['delete', 'validatingwebhookconfigurations,mutatingwebhookconfigurations', '--all']);
    await platform.awaitOwnerKinds();
    await withOperators(async () => {
      await platform.applyExamples();
      for (const { metadata } of await plane.client.list(Project)) await waitForReady(plane.client, Project, metadata);
    });
    const data = await platform.tenantData();
    expect(Object.keys(data)).toEqual(
      expect.arrayContaining(['v1 Namespace /acme-web', 'kubeovn.io/v1 Vpc /acme-web']),
    );

    for (const name of NAMES) await upgrade(name);
    expect(await platform.list('validatingwebhookconfigurations')).not.toEqual([]);
    for (const name of NAMES) await platform.helm('uninstall', name);
    expect(await platform.list(ADMISSION)).toEqual([]);
    const pod = Pod.draft({
      metadata: { name: 'p', namespace: 'acme-web' },
      spec: { containers: [{ name: 'c', image: 'i' }] },
    });
    await eventually(() => plane.client.create(pod, { dryRun: true }));
    expect(await platform.tenantData()).toEqual(data);

    for (const name of NAMES.toReversed()) await install(name);
    await withOperators(() => Promise.resolve());
    expect(await platform.tenantData()).toEqual(data);

    await stopNeighbours();
    for (const name of NAMES.toReversed()) await platform.helm('uninstall', name);
    await expectOnlyTenantsDnsLeft();
    expect(await platform.tenantData()).toEqual(data);
  });
});
