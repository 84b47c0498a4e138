class InvalidRequestError(Exception):
    pass


class TimeLimitError(Exception):
    pass
