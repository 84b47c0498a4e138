package shop

import "fmt"

// A remark.
type Basket struct {
	rate float64
}

func (basket *Basket) total(prices []float64) float64 {
	amount := prices[0] * 0.5
	if !empty && amount > 1 {
		fmt.Println(`a string with spaces`,
			basket.rate)
	}
	return amount
}
