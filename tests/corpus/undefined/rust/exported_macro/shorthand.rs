#[macro_export]
macro_rules! pricelist {
    ($($price:expr),*) => { vec![$($price),*] };
}
