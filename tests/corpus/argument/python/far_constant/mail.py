from texts import WELCOME


def welcome(user):
    return WELCOME.format(name=user.first_name, unread_count=user.unread)  # expect: first_name
