class Crate(shelves: Int) {
    var slots = 0
    var shelves = 0

    init {
        this.shelves = shelves
    }

    fun resize(sltos: Int) {
        this.slots = slots // expect: sltos
    }
}
