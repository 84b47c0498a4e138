package people

func Older(age int, ages []int) *int {
	return new(age + len(ages))
}

func Doubled(quantity int) int {
	return 2 * quantiyt // expect: quantity
}
