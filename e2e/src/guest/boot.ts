import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setting } from '../paths.ts';
import { succeeds, type Command } from '../system/run.ts';

export type GuestMode = 'qemu' | 'native';

export interface GuestFolders {
  /** The guest image's files. They are never written. */
  readonly image: string;
  /** Appears at /shared. */
  readonly shared: string;
  readonly scratch: string;
}

const IMAGE_PATH = '/usr/local/bin:/usr/sbin:/usr/bin';
const ENVIRONMENT = `env -i PATH=${IMAGE_PATH}`;

export const consoleFile = ({ scratch }: GuestFolders): string => join(scratch, 'console.log');

/** Native where this kernel has VRFs, unless KEELSON_GUEST says which. */
export async function guestMode(): Promise<GuestMode> {
  const chosen = setting('KEELSON_GUEST');
  if (chosen === 'qemu' || chosen === 'native') return chosen;
  if (chosen !== undefined) throw new Error(`KEELSON_GUEST is "${chosen}". Set it to qemu or native, or unset it.`);
  return (await succeeds(['unshare', '--net', 'ip', 'link', 'add', 'probe', 'type', 'vrf', 'table', '1']))
    ? 'native'
    : 'qemu';
}

/** Offers a folder to the guest under a tag. */
export const virtfs = (tag: string, path: string, ...options: string[]): string[] => [
  '-virtfs',
  ['local', `path=${path.replaceAll(',', ',,')}`, `mount_tag=${tag}`, 'security_model=none', ...options].join(),
];

/** Boots the image's kernel without a NIC. `root` is what it takes as its files, and `path` finds Node there. */
export function qemu(folders: GuestFolders, { root = folders.image, path = IMAGE_PATH } = {}): Command {
  const { image, shared } = folders;
  writeFileSync(join(shared, 'path'), path);
  // A virtio port can be opened only once. The two `cat`s turn it into the pipes that Node expects.
  const start = `exec 3<>"$1"; cat <&3 | env -i "PATH=$(</shared/path)" node /shared/daemon.mjs | cat >&3`;
  writeFileSync(join(shared, 'start-daemon'), start);
  // With fixed addresses, the emulator can reuse its translation of a program each time that it runs.
  const kernelOptions =
    'console=ttyS0 quiet panic=-1 mitigations=off norandmaps nokaslr init_on_alloc=0 cryptomgr.notests';
  return [
    ['qemu-system-x86_64', '-accel', 'tcg,tb-size=1024', '-m', '3072'],
    ['-nodefaults', '-nic', 'none', '-display', 'none', '-no-reboot', '-serial', `file:${consoleFile(folders)}`],
    ['-kernel', join(image, 'guest/vmlinuz'), '-initrd', join(image, 'guest/initrd'), '-append', kernelOptions],
    [
      '-chardev',
      'stdio,id=channel,signal=off',
      '-device',
      'virtio-serial',
      '-device',
      'virtserialport,chardev=channel',
    ],
    ['-device', 'virtio-rng'],
    virtfs('image', root, 'readonly=on', 'multidevs=remap'),
    virtfs('shared', shared),
  ].flat();
}

const ENTER_IMAGE = `
  image=$1 shared=$2; cd "$3"
  mkdir layer; mount -t tmpfs tmpfs layer; cd layer; mkdir upper work root
  mount -t overlay -o "lowerdir=$image,upperdir=upper,workdir=work" overlay root; cd root
  mkdir shared host; mount --bind "$shared" shared
  mount -t proc proc proc; mount -t sysfs sysfs sys; mount -t tmpfs tmpfs run; mount -t tmpfs tmpfs dev
  for device in null zero random urandom; do cp -a /dev/$device dev/; done
  ln -s /proc/self/fd dev/fd; ln -s fd/0 dev/stdin; ln -s fd/1 dev/stdout; ln -s fd/2 dev/stderr
  pivot_root . host; /usr/bin/umount --lazy /host
  ${ENVIRONMENT} node /shared/daemon.mjs; exit`;

function native({ image, shared, scratch }: GuestFolders): Command {
  return [
    '--mount',
    '--uts',
    '--ipc',
    '--pid',
    '--kill-child',
    'bash',
    '-ec',
    ENTER_IMAGE,
    'guest',
    image,
    shared,
    scratch,
  ];
}

/** Either way the guest has a network namespace with no way out, and speaks on the command's standard streams. */
export const bootCommand = (mode: GuestMode, folders: GuestFolders): Command => [
  'unshare',
  '--net',
  ...(mode === 'qemu' ? qemu(folders) : native(folders)),
];
