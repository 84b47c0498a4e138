export function checksum(bytes, canvas) {
  let sum = 0;
  for (const byte of bytes) {
    sum = sum * 33 + byte;
    sum = sum & sum;
  }
  canvas.width = canvas.width;
  return sum;
}

export function tail(value) {
  return typeof value === "string" ? value.slice(1) : value.slice(1);
}

export function mode() {
  return fs.READ_ONLY | fs.READ_ONLY; // expect
}
