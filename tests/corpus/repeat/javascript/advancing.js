export function opensLongString(stream) {
  return stream.eat("[") && stream.eat("[");
}
