class Drawable:
    def outline(self):
        raise NotImplementedError

    def fill(self, colour):
        return colour

    def draw(self):
        self.fill(colur="red")  # expect: colour
        return self.outline(dashed=True)


class Circle(Drawable):
    def outline(self, **options):
        return options
