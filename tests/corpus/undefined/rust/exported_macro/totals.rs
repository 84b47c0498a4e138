use crate::pricelist;

pub fn usual() -> Vec<u32> {
    pricelist!(1, 2)
}
