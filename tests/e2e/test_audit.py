"""The chaos run's audit detects the violations that it counts."""

import pytest

from tests.support.chaos.audit import TableAudit, count_outdated_messages


@pytest.mark.real_timeouts
async def test_audit_counts_failed_clicks_with_effect_and_outdated_messages(bot):
    anna = bot.discord.create_member("Anna")
    message = await anna.run_command("kniffel")
    before = message.snapshot
    click = anna.click_button(before, "roll")
    await click
    table, log = bot.load_table(before.table_id)
    audit = TableAudit(table, log, [message], {(anna.id, before.ply, "roll"): [click]})
    assert audit.count_failed_clicks_with_effect() == 0
    assert count_outdated_messages([message], {table.id: table.ply}) == 0

    click.acknowledgement_seconds, click.sent_at = None, click.sent_at - 4
    message.snapshot = before
    assert audit.count_failed_clicks_with_effect() == 1
    assert count_outdated_messages([message], {table.id: table.ply}) == 1

    click.is_disrupted = True
    assert audit.count_failed_clicks_with_effect() == 0
