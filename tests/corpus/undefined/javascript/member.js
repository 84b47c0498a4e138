class Cart {
  constructor() {
    this.items = [];
  }

  countItems() {
    return this.items.length;
  }

  isEmpty() {
    return this.countEntries() === 0; // expect
  }
}

export default Cart;
