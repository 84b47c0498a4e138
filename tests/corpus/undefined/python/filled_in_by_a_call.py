class Trainer:
    @staticmethod
    def Train(text):
        return text


def add_lower_case(kind):
    for name, member in list(kind.__dict__.items()):
        setattr(kind, name.lower(), member)


add_lower_case(Trainer)
print(Trainer.train("words"))
