def greet(name):
    template = "Hello, {name}"
    return template.format(name=name)
