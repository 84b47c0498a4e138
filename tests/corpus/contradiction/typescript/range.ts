export function checkPort(port: number): void {
  if (port < 1 && port > 65535) { // expect: ||
    throw new RangeError("port");
  }
}
