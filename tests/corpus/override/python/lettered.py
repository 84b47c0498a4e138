class Stamp:
    def z(self):
        return "+0100"

    def part_x(self):
        return self.z()

    def render(self):
        return self.part_x()


class LongStamp(Stamp):
    def Z(self):
        return "Central European Time"

    def part_y(self):
        return "2031"
