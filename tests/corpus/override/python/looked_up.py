class Interpreter:
    def run(self, command):
        self.write_prompt()
        return getattr(self, "command_" + command.name)(command)

    def write_prompt(self):
        print("> ")

    def command_lock(self, command):
        return command.target.close()


class Explorer(Interpreter):
    def command_look(self, command):
        return command.target.description

    def write_promt(self):  # expect: write_prompt
        print("? ")
