class Meter:
    def __init__(self, reading):
        self.reading = reading

    def doubled(self):
        return 2 * reading  # expect: self.reading
