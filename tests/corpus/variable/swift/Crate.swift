class Crate {
    var slots = 0

    func resize(sltos: Int) {
        self.slots = slots // expect: sltos
    }

    func reset(to slots: Int) {
        self.slots = slots
    }
}
