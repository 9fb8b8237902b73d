import { globSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort, Process } from '../process.ts';
import { S3_DOMAIN, S3Server, writeCertificate, type Keys } from './server.ts';

const PORTS = ['master.port', 'volume.port', 'filer.port'];
const GRPC_PORTS = [...PORTS, 's3.port'].map((flag) => `${flag}.grpc`);
const WRITER = 'keelson-writer';

/** SeaweedFS shares no code with MinIO. */
export class SeaweedFs extends S3Server {
  /** These cannot make a bucket. With the administrator's, an upload to a missing bucket makes it. */
  readonly writerCredentials: Keys = { ...this.credentials, accessKeyId: WRITER };

  /** `hosts` are names and addresses for its certificate, beside 127.0.0.1. */
  static async start({ hosts }: { readonly hosts?: readonly string[] } = {}): Promise<SeaweedFs> {
    const folder = mkdtempSync(join(tmpdir(), 'keelson-seaweed-'));
    const [ca, port] = await Promise.all([writeCertificate(folder, hosts), freePort()]);
    const flags: Record<string, string | number | boolean> = {
      dir: folder,
      ip: '127.0.0.1',
      'ip.bind': '127.0.0.1',
      'master.telemetry': false,
      'master.volumeSizeLimitMB': 1024,
      // Each bucket takes volumes of its own.
      'volume.max': 2000,
      'filer.localSocket': join(folder, 'filer.sock'),
      s3: true,
      's3.port': port,
      's3.port.iceberg': 0,
      's3.localSocket': join(folder, 's3.sock'),
      's3.domainName': S3_DOMAIN,
      's3.config': join(folder, 's3.json'),
      's3.cert.file': join(folder, 'public.crt'),
      's3.key.file': join(folder, 'private.key'),
    };
    for (const flag of [...PORTS, ...GRPC_PORTS]) flags[flag] = await freePort();
    const run = ({ accessKeyId: accessKey, secretKey }: Keys): Process => {
      const identities = [
        { name: 'test', credentials: [{ accessKey, secretKey }], actions: ['Admin'] },
        { name: WRITER, credentials: [{ accessKey: WRITER, secretKey }], actions: ['Read', 'Write', 'List'] },
      ];
      writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities }), { mode: 0o600 });
      const args = Object.entries(flags).map(([flag, value]) => `-${flag}=${value}`);
      const weed = new Process('weed', ['-logtostderr', 'server', ...args], { HOME: folder });
      // It has no flag for the place of these.
      const sockets = GRPC_PORTS.map((flag) => `/tmp/seaweedfs-*-grpc-${flags[flag]}.sock`);
      void weed.exited.then(() => globSync(sockets).forEach((socket) => rmSync(socket, { force: true })));
      return weed;
    };
    const store = new SeaweedFs({ folder, port, ca, run });
    // It answers before it can store anything.
    return store.until(async () => store.write(await store.createBucket(), 'ready', Buffer.alloc(4096)));
  }
}
