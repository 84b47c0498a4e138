class Box[T]:
    def __init__(self, content: T, label: str):
        self.content = content
        self.label = label


def pack(thing):
    return Box(contnet=thing, label="fragile")  # expect: content
