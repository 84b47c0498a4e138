import errors


def send(request):
    if not request:
        raise errors.InvalidRequestException("empty")  # expect: InvalidRequestError
    return request
