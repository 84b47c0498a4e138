struct Spot {
    row: u8,
    seat: u8,
}

fn eq(one: &Spot, other: &Spot) -> bool {
    one.row == other.row && one.seat == other.row // expect: seat
}
