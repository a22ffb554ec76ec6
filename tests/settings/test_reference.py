from docs.settings_reference import PAGE, page


def test_the_reference_matches_the_models():
    stale = PAGE.read_text(encoding="utf-8") != page()
    assert not stale, "Run: python -m docs.settings_reference"
