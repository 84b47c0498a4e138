package grid

func Clear(cells [][]int, rows int, columns int) {
	for y := 0; y < rows; y++ {
		for x := 0; x < columns; y++ { // expect: x
			cells[y][x] = 0
		}
	}
}
