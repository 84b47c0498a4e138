COLOURS = (
    "amber",
    "teal"  # expect: "teal",
    "plum",
    "slate",
)
APPS = [
    "garden.beds.planting.seasonal_calendar"  # expect
    "garden.tools.maintenance.reminders",
    "garden.weather",
]
NOTES = [
    "Water the beds "
    "before noon.",
    "Rake.",
    "0123456789abcdef0123456789abcdef0123456789abcdef"
    "fedcba9876543210fedcba9876543210",
]
