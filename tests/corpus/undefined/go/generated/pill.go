package pills

//go:generate stringer -type=Pill
type Pill struct{}

func Name(pill Pill) string {
	return pill.String() + colourOf(pill)
}
