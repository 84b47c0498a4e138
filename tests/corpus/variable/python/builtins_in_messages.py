def refuse(ticket_id, seats):
    if not seats:
        raise LookupError(f"no seat for {id}")  # expect: ticket_id
    print("ticket %s" % id)  # expect: ticket_id
    return sorted(seats, key=id), {id}


def show(value):
    print(f"{type} of {value}")
