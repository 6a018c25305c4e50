"""The selects in a host's menu: inviting users to the lobby, and removing them from it."""

from itertools import batched
from typing import Any

from cogs.common.context import InteractionContext, UserError
from cogs.table.interaction import TableInteraction
from cogs.table.views.public_table import build_custom_id
from cogs.ui.components import MAX_SELECT_OPTIONS, Component, build_select, build_user_select
from cogs.ui.language import _
from rules.table.commands import InviteUsers, RemoveUser
from rules.table.errors import require_host
from rules.table.state import Table

REMOVE_ACTIONS = ("remove-0", "remove-1")
"""A full lobby needs two selects, because it has more seats than `MAX_SELECT_OPTIONS`."""


def build_host_selects(table: Table) -> list[list[Component]]:
    options = [
        (str(seat.user_id), seat.name)
        for seat in table.seats
        if seat.is_member and seat is not table.host
    ]
    option_batches = map(dict, batched(options, MAX_SELECT_OPTIONS, strict=False))
    invite_id = build_custom_id(table, "invite")
    return [
        [build_user_select(invite_id, _("Invite members…"), MAX_SELECT_OPTIONS)],
        *(
            [build_select(build_custom_id(table, action), _("Take someone out…"), batch)]
            for action, batch in zip(REMOVE_ACTIONS, option_batches, strict=False)
        ),
    ]


def check_invitee(
    context: InteractionContext, user_id: int, *, is_bot: bool, is_guild_member: bool
) -> None:
    """Raise `UserError` if the user of `context` cannot invite `user_id`."""
    if user_id == context.user_id:
        raise UserError(_("You can't invite yourself."))
    if is_bot:
        raise UserError(_("Bots don't play. The Wirt needs no invitation."))
    if context.is_in_guild and not is_guild_member:
        raise UserError(_("You can only invite members of this server."))


async def invite_users(interaction: TableInteraction) -> None:
    require_host(interaction.table, interaction.user_id)
    context = interaction.context
    data: Any = context.interaction.data
    resolved = data.get("resolved", {})
    users, members = resolved.get("users", {}), resolved.get("members", {})
    for user_id, user in users.items():
        is_bot = user.get("bot", False)
        check_invitee(context, int(user_id), is_bot=is_bot, is_guild_member=user_id in members)
    await interaction.execute_and_show(InviteUsers(interaction.user_id, tuple(map(int, users))))


async def remove_user(interaction: TableInteraction) -> None:
    require_host(interaction.table, interaction.user_id)
    removed_user_id = interaction.context.parse_selected_number()
    await interaction.execute_and_show(RemoveUser(interaction.user_id, removed_user_id))
