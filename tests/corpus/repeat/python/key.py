def colours():
    return {
        "warning": "yellow",
        "error": "red",
        "warning": "orange",  # expect
    }
