LIMIT = 10


def handle(kind, data):
    if kind == "text":
        decoded = data.decode()
        return decoded
    elif kind == "binary":
        return decoded  # expect
    return None


def raise_limit():
    LIMIT = LIMIT + 1  # expect
    return LIMIT


def pairs(items):
    for index, item in enumerate(items):
        if index % 2 == 0:
            first = item
        else:
            yield first, item
        if index:
            print(previous)
        previous = item
    else:
        print(previous)


def parser(limit=LIMIT) -> json.JSONDecoder:
    import json

    LIMIT = limit
    return json.JSONDecoder(), LIMIT


def counter():
    def start():
        nonlocal count
        count = 0

    start()
    print(count)
    count = 1
    return size if (size := count) else 0
