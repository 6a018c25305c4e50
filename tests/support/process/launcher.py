"""Runs a program with discord.py redirected to a port on 127.0.0.1.

`python -m tests.support.process.launcher PORT SEED CLOCK_OFFSET MODULE [ARGUMENT…]`
calls `MODULE.main`. The environment variable PATCHED_CONSTANTS can hold a JSON object of the form
{module name: {constant name: value}}.
"""

import json
import os
import sys
import threading
from datetime import timedelta
from functools import partial
from importlib import import_module
from importlib.machinery import PathFinder
from random import Random


class PatchOnImport:
    """An import hook that patches module `name` as it loads, preserving the import order."""

    def __init__(self, name, *patches):
        assert name not in sys.modules
        self.name, self.patches = name, patches
        sys.meta_path.insert(0, self)

    def find_spec(self, name, path, _target=None):
        if name != self.name:
            return None
        spec = PathFinder.find_spec(name, path)
        spec.loader.exec_module = partial(self._execute_and_patch, spec.loader.exec_module)
        return spec

    def _execute_and_patch(self, execute, module):
        execute(module)
        for patch in self.patches:
            patch(module)


def redirect_to_port(port, discord):
    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api/v10"
    url = import_module("yarl").URL(f"ws://127.0.0.1:{port}/")
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = url

    async def skip_identify_delay(*_arguments, **_options):
        """The fake server does not require Discord's five seconds between identifies."""

    discord.Client.before_identify_hook = skip_identify_delay


def shift_clock(seconds, discord):
    if seconds:
        real_now = discord.utils.utcnow
        discord.utils.utcnow = lambda: real_now() + timedelta(seconds=seconds)


def seed_dice(seed, tables):
    if seed:
        tables.SystemRandom = lambda: Random(seed)


def patch_constants(values_by_name, module):
    for name, value in values_by_name.items():
        assert hasattr(module, name), f"{module.__name__} has no constant {name}"
        setattr(module, name, value)


def exit_with_parent():
    """Exit when stdin closes, which happens however the parent process terminates."""
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    port, seed, clock_offset_seconds, module = sys.argv[1:5]
    del sys.argv[1:5]
    threading.Thread(target=exit_with_parent, daemon=True).start()
    PatchOnImport(
        "discord",
        partial(redirect_to_port, int(port)),
        partial(shift_clock, float(clock_offset_seconds)),
    )
    PatchOnImport("cogs.table.runtime", partial(seed_dice, seed))
    for name, values_by_name in json.loads(os.environ.get("PATCHED_CONSTANTS", "{}")).items():
        PatchOnImport(name, partial(patch_constants, values_by_name))
    import_module(module).main()
