module example.invalid/pills

go 1.22
