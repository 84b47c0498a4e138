class ScheduleEntry:
    def __init__(self, task, last_run_at):
        self.task, self.last_run_at = task, last_run_at

    def is_overdue(self):
        return self.last_run_at is None
