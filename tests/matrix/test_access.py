"""Who gets answers, and where."""

import pytest

from bot import Bot
from person import Chat, Person, in_thread
from support import Json

SPACE = {"type": "m.room_membership", "room_id": "!everyone:localhost"}


def test_a_strangers_invitation_is_declined_with_the_way_to_get_access(stranger: Person, bot: Bot) -> None:
    room = stranger.create_room(bot.id)
    stranger.wait_for_membership(room, bot.id, "leave")
    assert f"add {stranger.id} to the allow list" in stranger.membership(room, bot.id)["reason"]


def test_nobody_sees_candidates_in_a_room_with_a_stranger(alice: Person, stranger: Person, bot: Bot) -> None:
    chat = Chat.open(alice, bot, stranger)
    outside = chat.seen_by(stranger)
    assert outside.answer(outside.mention("find Angular")).text.startswith("You do not have access")
    assert chat.answer(chat.mention("find Angular")).text.startswith("I do not show candidates")
    assert len(chat.replies()) == 2


def test_an_invited_stranger_closes_the_room_to_messages_and_reactions(team: Chat, stranger: Person) -> None:
    root = team.mention("find Angular")
    listing = team.answer(root)
    team.person.do(team.person.client.room_invite(team.room, stranger.id))
    assert team.answer(team.mention("more", in_thread(root))).text.startswith("I do not show candidates")
    stranger.join(team.room)
    outside = team.seen_by(stranger)
    assert outside.answer(outside.react(listing, "1\ufe0f\u20e3")).text.startswith("You do not have access")


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("m.room.join_rules", {"join_rule": "public"}),
        ("m.room.join_rules", {"join_rule": "restricted", "allow": [SPACE]}),
        ("m.room.history_visibility", {"history_visibility": "world_readable"}),
    ],
    ids=["public", "open to a space", "readable by all"],
)
def test_an_open_room_shows_no_candidates_whoever_is_in_it(alice: Person, bot: Bot, kind: str, content: Json) -> None:
    chat = Chat.open(alice, bot, encrypted=False)
    alice.call("PUT", f"rooms/{chat.room}/state/{kind}", content)
    assert chat.answer(chat.mention("find Angular")).text.startswith("I do not show candidates")


def test_listing_a_room_admits_its_members_there_and_nowhere_else(stranger: Person, own_bot: Bot) -> None:
    room = stranger.create_room()
    own_bot.stop()
    own_bot.allow = [room]
    own_bot.start()
    stranger.do(stranger.client.room_invite(room, own_bot.id))
    stranger.wait_for_membership(room, own_bot.id, "join")
    assert "Anouk Peeters" in Chat(stranger, own_bot, room).ask("find Angular").text
    stranger.wait_for_membership(stranger.create_room(own_bot.id), own_bot.id, "leave")
