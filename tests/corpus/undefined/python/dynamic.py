from widgets import Base
from theme import *


class Proxy:
    def __getattr__(self, name):
        return name

    def describe(self):
        return self.anything_at_all


class Button(Base):
    def paint(self):
        return self.inherited_colour, accent_colour
