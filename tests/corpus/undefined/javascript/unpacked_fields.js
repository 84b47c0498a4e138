export class Table {
  constructor(rows) {
    [this.header, ...this.records] = rows;
    ({ width: this.widest = 1 } = rows);
    for (this.latest of rows) {
      console.log(this.header);
    }
  }

  describe() {
    return [this.header, this.records, this.widest, this.latest];
  }
}
