import random


def noise(spread):
    return random.gauss(0, spread) - random.gauss(0, spread)


def priced(table):
    return table[table.price == table.price]


def measured(rows):
    return [row for row in rows if row[0] == row[0]]


def is_paired(names, values):
    return len(names) == len(names)  # expect
