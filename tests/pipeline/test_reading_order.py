"""The parts of a review's diff, together, are the change."""

from collections import Counter

from support import BASKET, SLIP, baskets

from codenat.pipeline.reading_order import reading_order

NEW_LINES = ["", "    # A remark.", "    size = len(prices) + 1", *SLIP.split("\n")]


def edited(text, rng):
    lines = text.split("\n")
    for _ in range(rng.randrange(4)):
        at = rng.randrange(len(lines))
        lines[at : at + rng.randrange(3)] = rng.sample(NEW_LINES, rng.randrange(3))
    return "\n".join(lines)


def test_each_changed_line_is_in_exactly_one_part(shop, rng):
    before = baskets()
    after = {path: edited(text, rng) for path, text in before.items()}
    shop.stage(after | {"new.py": BASKET.format(n=99)})
    order = reading_order(shop.project.review())
    lines = {path: Counter(text.splitlines()) for path, text in before.items()}
    lines["new.py"], after["new.py"] = Counter(), BASKET.format(n=99)
    for part in order.hunks + order.others:
        shown = [line for run in part.runs for line in run]
        assert part.own <= set(shown)
        for line in part.own:
            lines[part.file.path][line.text] += 1 if line.new else -1
    assert lines == {path: Counter(text.splitlines()) for path, text in after.items()}
    assert [part.hunk for part in order.hunks] == shop.project.review().hunks
