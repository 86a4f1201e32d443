from types import SimpleNamespace

import pytest

from bikes.viewer.widgets.search_list import SearchList


@pytest.fixture
def search_list(monkeypatch):
    monkeypatch.setattr("bikes.viewer.widgets.search_list._LOAD_TIMEOUT", -1)
    return SearchList((SimpleNamespace(title=f"bike {i}", subtitle="") for i in range(40)), "bikes")


def load_all_entries(search_list):
    while search_list.is_loading:
        search_list.load_entries()


def test_a_query_also_applies_to_entries_that_load_later(search_list):
    search_list.insert_text("5")
    assert [entry.title for entry in search_list.matches] == ["bike 5", "bike 15"]
    search_list.handle_key("DOWN")
    load_all_entries(search_list)
    assert len(search_list.matches) == 4
    assert search_list.selected.title == "bike 15"


@pytest.mark.parametrize(("keys", "expected"), [([], "bike 30"), (["DOWN"], "bike 1")])
def test_the_preferred_entry_is_selected_unless_the_selection_moved(search_list, keys, expected):
    search_list.select_first(lambda entry: entry.title >= "bike 30" and len(entry.title) > 6)
    for key in keys:
        search_list.handle_key(key)
    load_all_entries(search_list)
    assert search_list.selected.title == expected
