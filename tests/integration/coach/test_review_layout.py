"""The height of a review in a real browser. Run with -s to print it."""

from tests.support.phone import needs_browser, open_phone

MAX_HEIGHT = 720


@needs_browser
async def test_a_german_review_with_many_mistakes_fits_a_phone(harness):
    await harness.change_setting("language", "de")
    table = await harness.run_command(harness.anna, "knobel")
    await harness.play_game(table, choose=lambda view: view.get_legal_moves()[-1])
    review = await harness.click_button(harness.anna, table, "review")
    assert review.attachment_bytes
    async with open_phone(harness, harness.anna) as phone:
        height = (await phone.measure_message(review)).height
    print(f"{height} px")
    assert height <= MAX_HEIGHT
