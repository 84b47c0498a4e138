def is_wider(left, right):
    return left > right or left > right  # expect
