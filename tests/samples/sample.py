import os


class Basket:
    """A remark."""

    def total(self, prices):  # A remark.
        self.rate = 0.5
        amount = sum(price for price in prices)
        if not os.environ and amount > 1:
            print(f"{self.rate}", "a string with spaces", end="")
        return amount
