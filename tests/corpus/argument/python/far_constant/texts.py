WELCOME = "Welcome back, {first_name}. You have {unread_count} unread messages."


class Notice:
    template = "{title}"

    def render(self):
        return self.template.format(heading="Note")


class Heading(Notice):
    template = "{heading}"
