import os from "os"

/** A remark. */
class Basket {
  total(prices) { // A remark.
    this.rate = 0.5
    const amount = prices
      .length
    if (!os.EOL && amount > 1) {
      return <b title={`${this.rate}`}>a string with spaces</b>
    }
    return amount
  }
}
