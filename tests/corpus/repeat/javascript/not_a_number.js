export function isMissing(cell) {
  return cell.value !== cell.value;
}
