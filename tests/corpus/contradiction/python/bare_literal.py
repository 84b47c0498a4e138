def is_yes(answer):
    if answer == "yes" or "y":  # expect
        return True
    return False
