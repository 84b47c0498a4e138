import os from "os";

/** A remark. */
class Basket {
  private rate: number = 0.5;

  total(prices: Array<number>): number { // A remark.
    const amount = <number>prices.length;
    if (!os.EOL && amount > 1) {
      console.log(`${this.rate}`, "a string with spaces");
    }
    return amount;
  }
}
