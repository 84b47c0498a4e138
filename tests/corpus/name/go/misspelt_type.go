package shop

import "strings"

type Basket struct {
	owner string
}

func NewBasket(owner string) *Basket {
	return &Basket{owner: strings.TrimSpace(owner)}
}

func Owner(basket *Bsaket) string { // expect: Basket
	return strings.ToUpper(basket.owner)
}
