lazy import decimal


class Shelf[Item = str]:
    def first(self, items: list[Item]) -> Item:
        return items[0], self.__static_attributes__


def flattened(rows, decimals):
    cells = [*row for row in rows]
    return [round(decimal.Decimal(cell), decimals) for cell in cells]


def widest(columns):
    return max(map(len, colunms))  # expect: columns
