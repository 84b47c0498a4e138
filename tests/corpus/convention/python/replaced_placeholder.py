def greet(template, name):
    return template.replace("{name}", name)
