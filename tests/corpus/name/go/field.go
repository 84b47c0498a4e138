package shop

type Order struct {
	Quantity  int
	UnitPrice int
}

func Total(order Order) int {
	return order.Quantity * order.UnitPirce // expect: UnitPrice
}
