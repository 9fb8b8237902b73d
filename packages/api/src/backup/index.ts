export * from './backup.ts';
export * from './cron.ts';
export * from './location.ts';
export * from './restore.ts';
export * from './schedule.ts';
export { byteCount, compression, sha256, type Compression, type Progress, type Stage } from './shared.ts';
