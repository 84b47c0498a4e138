package post

type Route struct {
	stops []string
	depot string
}

type Leg struct {
	miles int
}

func plan(depot string, stop string) (Leg, error) {
	return Leg{miles: len(depot) + len(stop)}, nil
}

// On the right of `:=`, r is still the route.
func (r *Route) Length() int {
	total := 0
	for _, stop := range r.stops {
		r, err := plan(r.depot, stop)
		if err == nil {
			total += r.miles
		}
	}
	return total
}
