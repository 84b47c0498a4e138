export function greet(guestName) {
  return `Welcome, ${name}`; // expect: guestName
}
