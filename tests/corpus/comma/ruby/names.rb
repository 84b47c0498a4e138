DAYS = ["monday", "tuesday" "wednesday", "thursday"] # expect
