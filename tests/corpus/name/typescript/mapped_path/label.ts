import * as money from "@/money";

export function label(cents: number): string {
  return money.formatPirce(cents); // expect: formatPrice
}
