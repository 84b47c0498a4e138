class Span:
    def __init__(self, page, column, start, end):
        self.page, self.column, self.start, self.end = page, column, start, end

    def __eq__(self, other):
        return self.page == other.page and self.column == other.page  # expect: column

    def __lt__(self, other):
        return self.start < other.start or self.end < other.start


def is_child(one, other):
    return one.key != other.key and one.owner == other.key
