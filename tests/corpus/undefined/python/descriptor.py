class Queue:
    def _address(self):
        return "jobs/default"

    address = property(_address)

    def name(self):
        return self.address.split("/")[1]
