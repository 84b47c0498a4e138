#[test]
fn an_id_equals_itself() {
    let user = User::guest();
    let is_equal = user.id == user.id;
    assert!(is_equal);
}
