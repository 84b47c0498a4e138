export function ordered(books) {
  return books.sort((a, b) => {
    if (a.year !== b.year) return a.year - b.year;
    if (a.title !== b.title) return a.title.localeCompare(b.year); // expect: title
    return 0;
  });
}
