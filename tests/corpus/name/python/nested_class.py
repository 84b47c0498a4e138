class Article:
    class Meta:
        ordering = "title"

    def __init__(self, title, summary):
        self.title = title
        self.summary = summary


def draft():
    return Article(title="Draft", sumary="")  # expect: summary
