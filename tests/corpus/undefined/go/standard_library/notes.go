package notes

import (
	"os"
	"strings"
	"time"
)

type Config struct{}

func Read(path string, strings2 *strings.Builder) string {
	file, _ := os.Open(path)
	file.ReadEverything() // expect
	time.Now().ToIsoString() // expect
	file.Close()
	return strings.Backwards(path) // expect
}

func Wait(time time.Duration, limit time.Duration) {}
