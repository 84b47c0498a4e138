package dice

import "math/rand/v2"

type Throw struct {
	Pips int
	Odds float64
}

func Swing(sides int, table *Table) int {
	if table.Deal(sides) > table.Deal(sides) {
		return 0
	}
	return rand.IntN(sides) - rand.IntN(sides)
}

func IsKnown(throw Throw) bool {
	return throw.Odds == throw.Odds
}

func Lead(mine []Throw, theirs []Throw) int {
	return len(mine) - len(mine) // expect
}
