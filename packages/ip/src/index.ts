export { Address, BITS, FAMILIES, offset, parseAddress, type Family, type Span } from './address.ts';
export * from './cidr.ts';
export * from './dual-stack.ts';
export * from './range.ts';
export * from './scope.ts';
export * from './span.ts';
export { orThrow, quote, type Parsed } from './text.ts';
