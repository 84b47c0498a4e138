def transfer(source, target):
    return source, target


def back_up(source, target):
    return transfer(target, source)  # expect: source, target
