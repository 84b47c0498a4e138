int Pager::step(bool forward) {
    if (forward) {
        return move(page_, Direction::Next);
    } else { // expect
        return move(page_, Direction::Next);
    }
}
