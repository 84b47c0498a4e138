class Frame:
    def __init__(self, left, top, width, height):
        self.left = left
        self.top = top
        self.width = width
        self.width = height  # expect
