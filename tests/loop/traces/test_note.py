from loop.traces.notes.note import retyped


def test_adding_to_a_list_splits_no_item_that_was_left_as_it_is():
    stored = ["refunded; money is back", "sent"]
    assert retyped("refunded; money is back; sent; done", stored) == [*stored, "done"]
    assert retyped("refunded; money is back soon", stored) == ["refunded", "money is back soon"]
