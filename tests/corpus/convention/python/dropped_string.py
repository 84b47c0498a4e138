def tidy(title):
    title.strip()  # expect
    return title
