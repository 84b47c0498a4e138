export function samePoint(left, right) {
  return left.x === left.x && left.y === right.y; // expect: right
}
