export class Pool {
  constructor(override depth: number, public depths: number[]) {}

  drain(open: () => Disposable, writers: number) {
    using reader = open(), writer = open();
    return [reader, writer, writers, this.depth, Math.sumPrecise(this.depths)];
  }
}
