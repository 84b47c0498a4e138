class BaseShelf:
    def __init__(self):
        self.books = []

    def add(self, title):
        self.books.append(self.book(title))

    def count(self):
        return len(self.bookks)  # expect: books


def shelf_factory(book, base=BaseShelf):
    members = {"book": book}
    return type(book.__name__ + "Shelf", (base,), members)
