def connect(host, retry_limit=3):
    return host, retry_limit


def main():
    return connect("localhost", retrylimit=5)  # expect: retry_limit
