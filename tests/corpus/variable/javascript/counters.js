export function paint(board, rows, columns) {
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; row++) { // expect: column
      board[row][column] = 0;
    }
    for (let cell = 0; row < columns; cell++) { // expect: cell
      board[row][cell] = 1;
    }
  }
}

export function skipBlanks(text) {
  for (let at = 0; at < text.length; at++) {
    for (let run = 0; at < text.length && text[at] === " "; run++) at++;
    for (let width = 0; width < 8; at++) width += text[at].length;
  }
}
