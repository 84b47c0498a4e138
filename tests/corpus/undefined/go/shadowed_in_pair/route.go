package post

type Route struct {
	stops []string
	home  string
}

type Leg interface {
	Miles() int
}

func plan(depot string, stop string) (Leg, error) {
	return nil, nil
}

// On the right of `:=`, r is still the route.
func (r *Route) Length() int {
	total := 0
	for _, stop := range r.stops {
		r, err := plan(r.home, stop)
		if err == nil {
			total += r.Miles()
		}
	}
	return total
}
