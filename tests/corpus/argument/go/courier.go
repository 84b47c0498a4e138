package courier

import "fmt"

func Report(parcel string, days int, details []any) error {
	fmt.Printf("%[1]s and %[1]s", parcel)
	fmt.Printf("%s and %s", details...)
	return fmt.Errorf("%s is %d days late", parcel) // expect
}
