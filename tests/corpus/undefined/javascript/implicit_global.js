function measure(rows) {
  extent = rows.length;
  return extent * 2;
}
