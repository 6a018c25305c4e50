"""Every message has fallbacks that Discord accepts."""

import discord
from hypothesis import given, settings
from hypothesis import strategies as st

from cogs.ui import fallbacks
from cogs.ui.components import build_button
from cogs.ui.content import MessageContent, build_embed
from cogs.ui.dice import ALL_DICE, Die
from cogs.ui.dice_emojis import NO_EMOJIS, DiceEmojis
from tests.support.fake_discord import limits

EMOJIS = DiceEmojis(dict.fromkeys(ALL_DICE, 10**18))
TEXT_FRAGMENTS = ("x", "\\@ x", "```\n1\n```", EMOJIS.format_dice([Die(5)]))
texts = st.builds(str.__mul__, st.sampled_from(TEXT_FRAGMENTS), st.sampled_from((1, 30, 300, 5000)))


@st.composite
def generate_content(draw):
    embed = discord.Embed(title=draw(texts), description=draw(texts)).set_footer(text=draw(texts))
    for _ in range(draw(st.integers(0, 30))):
        embed.add_field(name=draw(texts), value=draw(texts))
    die = build_button("die", "", emoji=EMOJIS.get_button_emoji(Die(5)))
    return MessageContent(draw(texts), embed, [[die]])


def to_payload(content):
    return {
        "content": content.text,
        "embeds": [content.embed.to_dict()] if content.embed else [],
        "components": [{"components": row} for row in content.rows],
    }


@settings(max_examples=20)
@given(generate_content())
def test_fallbacks_fit_the_limits_and_do_not_mutate_the_content(content):
    before = repr(to_payload(content))
    assert not limits.validate_message(to_payload(fallbacks.fit_to_limits(content)))
    assert not limits.validate_message(to_payload(fallbacks.to_plain_text(content)))
    assert repr(to_payload(content)) == before


def test_emojis_are_replaced_before_text_is_truncated():
    content = MessageContent(
        embed=build_embed("Title", [EMOJIS.format_dice([Die(5)] * 200), "The end"])
    )
    assert (
        fallbacks.fit_to_limits(content).embed.description == " ".join(["`5`"] * 200) + "\nThe end"
    )


def test_die_button_falls_back_to_its_digit():
    content = MessageContent(
        rows=[[build_button("die", "", emoji=EMOJIS.get_button_emoji(Die(5)))]]
    )
    digit = build_button("die", "5", emoji=NO_EMOJIS.get_button_emoji(Die(5)))
    assert fallbacks.replace_emojis_with_digits(content).rows == [[digit]]


def test_truncated_code_block_is_closed():
    assert fallbacks.fit_to_limits(MessageContent("```\n" + "x" * 3000 + "\n```")).text.endswith(
        "…```"
    )
