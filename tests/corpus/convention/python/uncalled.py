class Queue:
    def is_empty(self):
        return not self.size()

    def size(self):
        return 0

    def peek(self):
        return None if self.is_empty() else 1

    def pop(self):
        if self.is_empty:  # expect: is_empty()
            raise IndexError("empty")
