class Crawler:
    def __init__(self):
        self.links = []

    def finish(self):
        return self.tidy_up(self.links) if hasattr(self, "tidy_up") else self.links
