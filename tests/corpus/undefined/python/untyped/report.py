def describe(entry):
    if entry.is_overdue():
        print(entry.last_run_at)
    return entry.task_name  # expect: task


def describe_any(entry):
    if hasattr(entry, "planned_for"):
        return entry.planned_for
    return entry.is_overdue(), entry.last_run_at
