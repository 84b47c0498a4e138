import os from "os";

/** A remark. */
class Basket {
  private rate: number = 0.5;

  total(prices: Array<number>): number { // A remark.
    const amount = prices.length;
    if (!os.EOL && amount > 1) {
      return <b title={this.rate}>a string with spaces</b>;
    }
    return amount;
  }
}
