export function formats(): string[] {
  return ["short", "long"];
}
