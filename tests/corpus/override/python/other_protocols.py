class Vector:
    def __neg__(self):
        return self

    def __xor__(self, other):
        return other

    def set_state(self, state):
        self.state = state
