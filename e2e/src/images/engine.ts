/** What Docker and buildah each provide. */
export interface Engine {
  /** The reference to build on when a Containerfile names this public image. */
  base(ref: string): Promise<string>;
  /** Runs `make` unless the image exists. */
  ensure(ref: string, make: () => Promise<void>): Promise<void>;
  /** Builds `context`/Containerfile. */
  build(ref: string, context: string): Promise<void>;
  tag(ref: string, alias: string): Promise<void>;
  push(ref: string): Promise<void>;
}
