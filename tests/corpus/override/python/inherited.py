class Exporter:
    def write_header(self, stream):
        stream.write("")

    def export(self, stream):
        self.write_header(stream)


class CsvExporter(Exporter):
    def write_heder(self, stream):  # expect: write_header
        stream.write("name,price")
