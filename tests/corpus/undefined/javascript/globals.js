export function start(element) {
  if (__BUILD_FLAG__) {
    Highlighter.run(element);
  }
}
