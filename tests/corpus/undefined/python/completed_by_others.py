class Greeting:
    def text(self):
        return "Dear " + self.customer
