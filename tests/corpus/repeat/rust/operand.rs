fn overlaps(one: &Span, other: &Span) -> bool {
    one.file == one.file && one.start < other.end // expect: other
}
