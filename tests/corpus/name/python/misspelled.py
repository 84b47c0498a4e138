def total(price, discount_rate):
    return price * (1 - discuont_rate)  # expect: discount_rate
