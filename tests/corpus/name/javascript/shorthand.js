export function sizeOf(image) {
  const innerWidth = image.width - 2;
  const outerWidth = image.width + 2;
  log(outerWidth);
  return { innerWidth, outer: outerWidth };
}
