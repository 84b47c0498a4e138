def connect(host, retries=3, backoff=1.0):
    return host, retries, backoff


def fetch(address, **options):
    timeout = options.pop("timeout", 10)
    return connect(address, **options), timeout


def announce(event, **fields):
    print(event, fields)


def download(address):
    fetch(address, timout=5)  # expect: timeout
    fetch(address, retires=2)  # expect: retries
    fetch(address, timeout=5, backoff=2.0)
    announce("done", events=2)
