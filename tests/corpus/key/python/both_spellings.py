ACCEPTED = [
    "uploadLimit",
    "upload_limit",
    "upload_ratio",
]


def limit(options):
    return options["upload_limit"]
