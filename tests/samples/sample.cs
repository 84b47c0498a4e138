using System;

/// A remark.
class Basket
{
    double total(double[] prices)
    {
        this.rate = 0.5;
        var amount = prices.Length;
        if (!Console.IsOutputRedirected && amount > 1)
        {
            Console.WriteLine($"{this.rate:N2}", @"a string with spaces");
        }
        return amount;
    }
}
