void clear(int cells[8][8], int rows, int columns) {
    int y, x;
    for (y = 0; y < rows; y++)
        for (x = 0; x < columns; ++y) // expect: x
            cells[y][x] = 0;
    for (x = 0; x < columns; x++)
        cells[0][x] = 1;
}
