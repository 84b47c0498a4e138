import sys


def main():
    settings = json.loads(sys.stdin.read())  # expect
    print(settings)
