import pytest

from codenat.sources.location import Location
from codenat.sources.watching import Watcher, changed_paths


def everything(snapshot):
    return snapshot.languages


def test_an_edited_file_is_dropped_and_read():
    old, new = {"same": 1, "edited": 2, "gone": 3}, {"same": 1, "edited": 4, "new": 3}
    assert changed_paths(old, new) == (["edited", "gone"], ["edited", "new"])


def test_an_edit_during_a_refresh_or_before_a_failed_one_is_still_noticed(shop):
    watcher = Watcher(Location.of([shop.path]))
    with watcher.refresh(everything):
        shop.write({"basket0.py": "x = 1\n"})
    assert watcher.have_changed()
    assert not watcher.have_changed(but_for="basket0.py")
    with pytest.raises(MemoryError), watcher.refresh(everything):
        raise MemoryError
    assert watcher.have_changed()
    with watcher.refresh(everything):
        pass
    assert watcher.is_watching and not watcher.have_changed()


def test_a_bare_repository_cannot_be_watched(shop):
    watcher = Watcher(Location.of([shop.clone("bare", "--bare").path]))
    with watcher.refresh(everything) as snapshot:
        assert len(snapshot.languages) == 12
    assert not watcher.is_watching
