macro_rules! reader {
    ($field:ident) => { paste! { fn [<read_ $field>]() -> i32 { 1 } } };
}
reader!(level);
cfg_if! { if #[cfg(unix)] { fn page_size() -> i32 { 4096 } } }

fn page_sizes(read_levels: i32, one: Option<i32>) -> i32 {
    let (count | count) = read_level() + read_levels;
    count + page_size() + one.unwrap_or(0)
}

fn doubled(quantity: i32) -> i32 {
    2 * quantiyt // expect: quantity
}
