"""The class of an untyped object, as its other members show it."""

CONSUMER = """
class Consumer:
    def __init__(self):
        self.prefetch_multiplier = 4

    def update_strategies(self):
        pass

    def add_task_queue(self):
        pass

    def cancel_task_queue(self):
        pass
"""
USERS = {
    "consumer.py": CONSUMER,
    "grow.py": "def grow(consumer):\n    consumer.add_task_queue()\n",
    "shrink.py": "def shrink(consumer):\n    consumer.cancel_task_queue()\n",
    "show.py": "def show(state):\n    return state.consumer.prefetch_multiplier\n",
}


def findings(repo, line, files=None):
    repo.commit("Start", USERS | (files or {}))
    repo.stage({"reload.py": f"def reload(consumer):\n    {line}\n"})
    return repo.project.check().findings


def test_the_repository_s_usage_shows_the_class(repo):
    [finding] = findings(repo, "consumer.update_strategy()")
    assert (finding.suggestion, finding.confidence) == ("update_strategies", "likely")
    assert "`consumer` seems to be a `Consumer`" in finding.message
    assert repo.project.fix(staged=True).fixed == []


def test_without_a_similar_member_it_is_a_note(repo):
    assert [finding.confidence for finding in findings(repo, "consumer.wind_down()")] == [
        "possible"
    ]


def test_a_subclass_may_have_the_member(repo):
    subclass = (
        "from consumer import Consumer\n\n\nclass Slow(Consumer):\n    def wind_down(self): ...\n"
    )
    assert findings(repo, "consumer.wind_down()", {"slow.py": subclass}) == []


def test_another_class_that_has_the_member_may_go_by_the_same_name(repo):
    other = {"kettle.py": "class Kettle:\n    def wind_down(self): ...\n"}
    assert findings(repo, "consumer.wind_down()", other) == []


def test_two_classes_that_fit_show_nothing(repo):
    assert findings(repo, "consumer.wind_down()", {"twin.py": CONSUMER}) == []


def test_completion_offers_a_member_that_nothing_has_used_yet(repo):
    repo.commit("Start", USERS)
    text = "def reload(consumer):\n    consumer."
    offered = [one.text for one in repo.project.complete("reload.py", text, len(text))]
    assert "update_strategies" in offered[:5]
