mod shorthand;
mod totals;

pub fn price_list() -> Vec<u32> {
    Vec::new()
}
