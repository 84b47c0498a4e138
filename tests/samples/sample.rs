use std::fmt;

/// A remark.
struct Basket {
    rate: f64,
}

impl Basket {
    fn total<'a>(&self, prices: &'a [f64]) -> f64 {
        let amount = prices[0] * 0.5;
        if !prices.is_empty() && amount > 1.0 {
            println!(r#"a string with spaces {}"#, self.rate);
        }
        amount
    }
}
