import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { Agent } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as s3 from '@aws-sdk/client-s3';
import { issueCertificate } from '@keelson/reconcile-kit/pki';
import { freePort, Process } from '../process.ts';
import { eventually } from '../wait.ts';

export interface MinioOptions {
  /** On by default, with a certificate from an authority of its own. */
  readonly tls?: boolean;
  /** Names and addresses for the certificate, beside 127.0.0.1. */
  readonly hosts?: readonly string[];
  /** With a region, it refuses requests that are signed for another. */
  readonly region?: string;
}

const CERTIFICATE_LIFETIME_MS = 7 * 24 * 3600_000;

/** A real MinIO server on loopback, with an empty store and keys of its own. */
export class Minio {
  readonly port: number;
  readonly url: string;
  /** The PEM of the authority behind its certificate; empty without TLS. */
  readonly ca: string;
  readonly credentials = { accessKeyId: 'keelson-test', secretKey: randomBytes(18).toString('hex') };
  readonly client: s3.S3Client;
  readonly #folder: string;
  readonly #process: Process;
  #buckets = 0;

  static async start({ tls = true, hosts = [], region }: MinioOptions = {}): Promise<Minio> {
    const folder = mkdtempSync(join(tmpdir(), 'keelson-minio-'));
    mkdirSync(join(folder, 'certs'));
    const ca = tls ? await writeCertificate(join(folder, 'certs'), hosts) : '';
    const minio = new Minio(folder, await freePort(), ca, region);
    const answers = (): Promise<unknown> => minio.client.send(new s3.ListBucketsCommand());
    await minio.#process.whileRunning((signal) => eventually(answers, { signal }));
    return minio;
  }

  private constructor(folder: string, port: number, ca: string, region: string | undefined) {
    const { accessKeyId, secretKey } = this.credentials;
    this.#folder = folder;
    this.port = port;
    this.ca = ca;
    this.url = `${ca ? 'https' : 'http'}://127.0.0.1:${port}`;
    const args = [
      'server',
      join(folder, 'data'),
      `--address=127.0.0.1:${port}`,
      `--certs-dir=${join(folder, 'certs')}`,
    ];
    this.#process = new Process('minio', args, {
      HOME: folder,
      MINIO_ROOT_USER: accessKeyId,
      MINIO_ROOT_PASSWORD: secretKey,
      MINIO_BROWSER: 'off',
      MINIO_UPDATE: 'off',
      MINIO_SITE_REGION: region,
    });
    this.client = new s3.S3Client({
      endpoint: this.url,
      region: region ?? 'us-east-1',
      forcePathStyle: true,
      credentials: { accessKeyId, secretAccessKey: secretKey },
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
      requestHandler: { httpsAgent: new Agent({ ca, keepAlive: true }) },
    });
  }

  /** Makes a bucket with this name, or with a new one. */
  async createBucket(name = `bucket-${this.#buckets++}`): Promise<string> {
    await this.client.send(new s3.CreateBucketCommand({ Bucket: name }));
    return name;
  }

  async keys(Bucket: string, Prefix = ''): Promise<string[]> {
    const keys: string[] = [];
    for await (const { Contents = [] } of s3.paginateListObjectsV2({ client: this.client }, { Bucket, Prefix }))
      keys.push(...Contents.flatMap(({ Key }) => Key ?? []));
    return keys;
  }

  async read(Bucket: string, Key: string): Promise<Buffer> {
    const { Body } = await this.client.send(new s3.GetObjectCommand({ Bucket, Key }));
    return Buffer.from((await Body?.transformToByteArray()) ?? []);
  }

  async sizeOf(Bucket: string, Key: string): Promise<number> {
    return (await this.client.send(new s3.HeadObjectCommand({ Bucket, Key }))).ContentLength ?? 0;
  }

  async write(Bucket: string, Key: string, Body: Buffer | string): Promise<void> {
    await this.client.send(new s3.PutObjectCommand({ Bucket, Key, Body }));
  }

  async remove(Bucket: string, Key: string): Promise<void> {
    await this.client.send(new s3.DeleteObjectCommand({ Bucket, Key }));
  }

  /** The keys of multipart uploads that were neither completed nor aborted. MinIO mixes those of all its buckets. */
  async unfinishedUploads(Bucket: string, prefix = ''): Promise<string[]> {
    const { Uploads = [] } = await this.client.send(new s3.ListMultipartUploadsCommand({ Bucket }));
    return Uploads.flatMap(({ Key }) => Key ?? []).filter((key) => key.startsWith(prefix));
  }

  async stop(): Promise<void> {
    this.client.destroy();
    await this.#process.stop();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}

async function writeCertificate(folder: string, hosts: readonly string[]): Promise<string> {
  const lifetimeMs = CERTIFICATE_LIFETIME_MS;
  const authority = await issueCertificate({ commonName: 'MinIO test authority', isAuthority: true, lifetimeMs });
  const request = { commonName: 'minio', hosts: ['127.0.0.1', ...hosts], usages: ['server'], lifetimeMs } as const;
  const { cert, key } = await issueCertificate(request, authority);
  writeFileSync(join(folder, 'public.crt'), cert);
  writeFileSync(join(folder, 'private.key'), key, { mode: 0o600 });
  return authority.cert;
}
