def test_it_opens(window):
    assert window.navigator.page.grid.ids
