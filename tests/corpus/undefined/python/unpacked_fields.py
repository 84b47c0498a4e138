class Table:
    def __init__(self, rows, files):
        self.header, *self.records = rows
        self.widths = [len(self.latest) for self.latest in rows]
        with files as (self.reader, self.writer):
            pass

    def describe(self):
        return self.header, self.records, self.latest, self.reader, self.writer
