import { cpSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { runContained } from '../system/contained.ts';
import { digestOf } from '../system/files.ts';
import { attempt, lines, run } from '../system/run.ts';

/** A stand-in for a public base image, made without a registry. */
export interface LocalBase {
  readonly name: string;
  readonly digest: string;
  /** Fills a build context, Containerfile included. */
  prepare(context: string): Promise<void>;
}

const debian13 = 'docker.io/library/debian:13-slim';
const debian12 = 'docker.io/library/debian:12-slim';
const node24 = 'docker.io/library/node:24-trixie-slim';

/** The Debian mirrors that this host's apt uses. With none, mmdebstrap has defaults. */
const aptSources = async (suite: string): Promise<string[]> => {
  const targets = await attempt(['apt-get', 'indextargets', '--format', '$(LABEL) $(REPO_URI)', 'Origin: Debian']);
  const mirror = (label: string): string | undefined =>
    lines(targets.stdout)
      .map((line) => line.split(' '))
      .find(([found]) => found === label)?.[1];
  const [main, security] = [mirror('Debian'), mirror('Debian-Security')];
  if (main === undefined) return [];
  return [`deb ${main} ${suite} main`, ...(security === undefined ? [] : [`deb ${security} ${suite}-security main`])];
};

const debianBase = (suite: string): LocalBase => {
  const options = [
    '--variant=minbase',
    '--aptopt=Acquire::Languages "none"',
    '--dpkgopt=force-unsafe-io',
    ...['man', 'info', 'locale', 'doc'].map((folder) => `--dpkgopt=path-exclude=/usr/share/${folder}/*`),
    '--dpkgopt=path-include=/usr/share/doc/*/copyright',
  ];
  const containerfile = [
    'FROM scratch',
    'ADD root.tar /',
    'ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin',
    // As in Debian's own image, installing a package starts no service.
    String.raw`RUN printf '#!/bin/sh\nexit 101\n' > /usr/sbin/policy-rc.d && chmod +x /usr/sbin/policy-rc.d`,
    'CMD ["bash"]',
  ].join('\n');
  return {
    name: suite,
    digest: digestOf([suite, ...options, containerfile]),
    prepare: async (context) => {
      const target = [suite, join(context, 'root.tar'), ...(await aptSources(suite))];
      await runContained(['mmdebstrap', ...options, ...target]);
      writeFileSync(join(context, 'Containerfile'), containerfile);
    },
  };
};

/** The libraries that a binary brings along, as conda-forge's Node does. The base image has the system's. */
const privateLibraries = async (binary: string): Promise<string[]> =>
  lines(await run(['ldd', binary]))
    .flatMap((line) => / => (\/.*) \(0x/.exec(line)?.[1] ?? [])
    .filter((library) => !/^(\/usr)?\/lib(64)?\//.test(library));

/** Debian with the Node that runs this program. */
const nodeBase = async (debian: string): Promise<LocalBase> => {
  const binary = realpathSync(process.execPath);
  const libraries = await privateLibraries(binary);
  const containerfile = [
    `FROM ${debian}`,
    'COPY node /opt/node',
    'RUN ln -s /opt/node/bin/node /usr/local/bin/node && node --version',
  ].join('\n');
  return {
    name: 'node',
    digest: digestOf([containerfile, process.version, ...libraries.map((library) => basename(library))]),
    prepare: (context) => {
      const copy = (file: string, to: string): void => cpSync(realpathSync(file), join(context, 'node', to));
      copy(binary, 'bin/node');
      for (const library of libraries) copy(library, join('lib', basename(library)));
      writeFileSync(join(context, 'Containerfile'), containerfile);
      return Promise.resolve();
    },
  };
};

export const localBase = async (ref: string, resolve: (ref: string) => Promise<string>): Promise<LocalBase> => {
  switch (ref) {
    case debian13:
      return debianBase('trixie');
    case debian12:
      return debianBase('bookworm');
    case node24:
      return nodeBase(await resolve(debian13));
    default:
      throw new Error(
        `"${ref}" cannot be made without a registry. Build on ${debian13}, ${debian12} or localhost/keelson-<name>.`,
      );
  }
};
