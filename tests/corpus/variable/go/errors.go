package notes

import "os"

func Stamp(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	if closeErr := file.Close(); closeErr != nil {
		return err // expect: closeErr
	}
	return nil
}

func Size(path string) (int64, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	info, statErr := file.Stat()
	if err != nil { // expect: statErr
		return 0, statErr
	}
	return info.Size(), nil
}

func Write(path string) (err error) {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer func() {
		if closeErr := file.Close(); closeErr != nil && err == nil {
			err = closeErr
		}
	}()
	_, err = file.WriteString(path)
	if syncErr := file.Sync(); syncErr != nil {
		return err
	}
	return err
}
