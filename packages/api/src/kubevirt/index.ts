export * from './export.ts';
export * from './snapshot.ts';
export * from './virtual-machine.ts';
