def transfer(target, source):
    return target, source


def pay(source, target):
    return transfer(target, source)


def refund(source, target):
    return transfer(target, source)
