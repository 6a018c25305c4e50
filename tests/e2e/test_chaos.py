from tests.support.chaos import runner


async def test_short_chaos_run_has_no_violations(tmp_path, solutions_dir, solutions):
    run = await runner.run_chaos(
        tmp_path, solutions_dir, tables=len(runner.TABLE_SETUPS), kills=3, seed=1
    )
    assert not run.fatal_violations
    assert run.statistics["failed or slow requests"] > 10
    assert run.statistics["reposts"] > 10
    assert run.statistics["reminders"]
    assert run.statistics["simultaneous games"] == 2
    assert run.statistics["tournaments"] == 1
