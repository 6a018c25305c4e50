"""Error responses, scheduled tasks and job queues."""

import asyncio
import logging
import sqlite3

import pytest

from cogs.common import scheduling
from cogs.common.job_queue import MAX_QUEUE_LENGTH, AlreadyQueuedError, JobQueue, QueueFullError
from data.database import fetch_all
from data.repositories import guilds


@pytest.fixture
def pop_errors(caplog):
    """Return a function that removes and returns the logged errors, which would fail the test."""

    def pop_records():
        records = [record for record in caplog.records if record.levelno >= logging.ERROR]
        caplog.clear()
        return records

    return pop_records


async def test_error_response_is_deleted_after_its_ttl(harness):
    response = await harness.click_button(
        harness.ben, await harness.run_command(harness.anna, "kniffel"), "roll"
    )
    await harness.env.advance_time(8)
    assert response.exists
    await harness.env.advance_time(12)
    assert not response.exists


async def test_scheduled_task_runs_after_its_delay_or_at_shutdown(harness):
    completed = []

    async def record_completion(name):
        completed.append(name)

    with harness.env._bot_scope():
        harness.services.schedule_task(3, lambda: record_completion("soon"))
        harness.services.schedule_task(60, lambda: record_completion("late"))
    await harness.env.advance_time(30)
    assert completed == ["soon"]
    await harness.services.drain_tasks(1)
    assert completed == ["soon", "late"]


async def test_periodic_task_survives_a_repeated_error_and_logs_it_once(harness, pop_errors):
    run_times = []

    async def raise_error():
        run_times.append(harness.env.now())
        raise LookupError

    with harness.env._bot_scope():
        task = scheduling.start_periodic_task(5, raise_error, "the test")
    await harness.env.advance_time(12)
    task.cancel()
    assert [(run_time - run_times[0]).total_seconds() for run_time in run_times] == [0, 5, 10]
    assert len(pop_errors()) == 1


@pytest.mark.parametrize("is_click", [False, True])
async def test_failure_to_load_settings_sends_an_error_response(
    harness, monkeypatch, pop_errors, is_click
):
    table = await harness.run_command(harness.anna, "kniffel")
    harness.services.settings_cache.clear()
    monkeypatch.setattr(guilds, "load_settings", lambda db, _id: fetch_all(db, "SELECT nonsense"))
    response = await (
        harness.click_button(harness.anna, table, "roll")
        if is_click
        else harness.run_command(harness.anna, "rules")
    )
    assert "Sorry" in response.text
    assert len(pop_errors()) == 1


async def test_sql_error_is_logged_with_a_traceback(harness, pop_errors):
    table = await harness.run_command(harness.anna, "kniffel")
    await harness.services.db.run_transaction(
        lambda db: db.execute("ALTER TABLE tables RENAME log_tail TO other")
    )
    assert "Sorry" in (await harness.click_button(harness.anna, table, "roll")).text
    [record] = pop_errors()
    assert isinstance(record.exc_info[1], sqlite3.OperationalError)


async def test_error_response_names_a_read_only_database(harness, pop_errors):
    table = await harness.run_command(harness.anna, "kniffel")
    await harness.services.db._writer.execute("PRAGMA query_only = ON")
    assert "read-only" in (await harness.click_button(harness.anna, table, "roll")).text
    assert not pop_errors()[0].exc_info


async def test_error_response_names_a_full_disk(harness, pop_errors):
    writer = harness.services.db._writer
    await writer.execute("PRAGMA max_page_count = 1")  # SQLite raises it to the current size.
    for member in harness.members * 3:
        if (response := await harness.run_command(member, "kniffel")).is_ephemeral:
            break
    assert "my disk is full." in response.text
    assert "disk is full" in pop_errors()[0].getMessage()


async def test_queue_holds_one_job_per_user_until_it_finishes():
    queue = JobQueue()
    async with queue.acquire_slot(1):
        with pytest.raises(AlreadyQueuedError):
            async with queue.acquire_slot(1):
                pass
    async with queue.acquire_slot(1):
        pass


async def test_queue_runs_jobs_in_order_and_rejects_them_when_full():
    queue, completed = JobQueue(), []

    async def run_job(user_id):
        async with queue.acquire_slot(user_id):
            await asyncio.sleep(0)
            completed.append(user_id)

    *_, last_result = await asyncio.gather(
        *map(run_job, range(MAX_QUEUE_LENGTH + 1)), return_exceptions=True
    )
    assert completed == list(range(MAX_QUEUE_LENGTH))
    assert isinstance(last_result, QueueFullError)
