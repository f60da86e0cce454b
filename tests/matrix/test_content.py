"""Files in both directions, markup and size. Every name is fictional."""

import html
import io
import re
import zipfile
from collections.abc import Callable

import pytest

from bot import MARKUP, Bot
from person import Chat, Message, Person, in_thread
from support import PASSWORD, Json

ELEMENT_X_TAGS = {"a", "b", "strong", "i", "em", "u", "del", "code", "ul", "ol", "li", "pre", "blockquote", "p", "br"}


def tags(message: Message) -> set[str]:
    """With their attributes, if they have any."""
    return set(re.findall(r"</?([^>]*)>", message.content["formatted_body"]))


def is_file(message: Message) -> bool:
    return message.content["msgtype"] in ("m.file", "m.image")


@pytest.mark.parametrize(
    ("encrypted", "name", "skill"), [(True, "Ines Carvalho", "Scala"), (False, "Bo Lindgren", "Haskell")]
)
def test_a_dropped_resume_joins_the_pool(alice: Person, bot: Bot, encrypted: bool, name: str, skill: str) -> None:
    chat = Chat.open(alice, bot, encrypted=encrypted)
    resume = f"{name}\nFictional resume\nExperience\nDeveloper, 2019 - 2023\nWrote {skill}."
    assert chat.answer(chat.drop("resume.txt", resume.encode(), encrypted)).text.startswith("Read: 1. New: 1.")
    assert f"#1 {name}" in chat.ask(f"find {skill}").text
    assert name not in bot.log()
    assert not [file for file in (bot.data / "matrix").rglob("*.sqlite3*") if name.encode() in file.read_bytes()]


def test_a_file_that_the_server_lacks_is_reported(alice: Person, bot: Bot) -> None:
    chat = Chat.open(alice, bot, encrypted=False)
    lost = chat.send({"msgtype": "m.file", "body": "lost.pdf", "url": "mxc://localhost/lost"})
    assert '"lost.pdf": it could not be downloaded' in chat.answer(lost).text


def test_a_picture_comes_back_encrypted_in_the_thread(team: Chat) -> None:
    root = team.mention("find Angular, SQL")
    team.answer(root)
    picture = team.answer(team.say("why 1", in_thread(root)), is_file)
    assert picture.content["msgtype"] == "m.image" and picture.root == root and "url" not in picture.content
    png, info = team.person.download(picture), picture.content["info"]
    assert png.startswith(b"\x89PNG") and info["size"] == len(png) and info["w"] > 0 and info["h"] > 0


def test_an_export_goes_to_a_new_encrypted_direct_room_and_not_to_one_that_others_can_read(
    team: Chat, bob: Person, bot: Bot
) -> None:
    chat, public = team.seen_by(bob), Chat.open(bob, bot, encrypted=False)
    bob.call("PUT", f"rooms/{public.room}/state/m.room.history_visibility", {"history_visibility": "world_readable"})
    root = chat.mention("find MongoDB")
    chat.answer(root)
    assert chat.ask("export", in_thread(root)).text.startswith("I sent you the file privately")
    room = bob.wait_for("an invitation", lambda: next(iter(bob.client.invited_rooms), None))
    bob.join(room)
    private = Chat(bob, bot, room)
    [export] = bob.wait_for("the export", private.replies)
    workbook = zipfile.ZipFile(io.BytesIO(bob.download(export)))
    assert export.was_encrypted and any(b"elio@example.org" in workbook.read(part) for part in workbook.namelist())
    chat.ask("send me Elio's CV", in_thread(root))
    assert "elio@example.org" in private.answer(export.id, lambda message: message != export).text
    assert not [reply for reply in chat.settle() if is_file(reply) or "example.org" in reply.text]


def test_resume_text_cannot_ping_link_or_format(direct: Chat, bot: Bot) -> None:
    for reply in [direct.ask("find payroll"), direct.ask("why 1")]:
        assert MARKUP in reply.text and reply.content["m.mentions"] == {}
        assert tags(reply) <= {"p", "b", "br", "code"}
        outside_code = re.sub("<code>.*?</code>", "", reply.content["formatted_body"])
        assert "@room" not in outside_code and "evil.example" not in outside_code
    assert all(reply.content["m.mentions"] == {} for reply in direct.settle())
    assert not [secret for secret in ["evil.example", PASSWORD, bot.token()] if secret in bot.log()]


def test_b21_replies_use_only_the_tags_of_element_x_and_read_well_without_any(direct: Chat) -> None:
    for request in ["find Angular, SQL", "compare 1 and 2", "status", "shortlist 1", "show the shortlist", "why 1"]:
        reply = direct.ask(request)
        assert tags(reply) <= ELEMENT_X_TAGS
        shown = re.sub("<[^>]*>", "", re.sub("<br>|</p>", "\n", reply.content["formatted_body"]))
        assert list(filter(None, html.unescape(shown).splitlines())) == list(filter(None, reply.text.splitlines()))


def test_b22_replies_fit_an_encrypted_event_with_0_1_and_500_people(
    alice: Person, new_bot: Callable[[list[Json]], Bot]
) -> None:
    skills = ["Angular", "Docker", "Kubernetes", "Terraform", "PostgreSQL", "TypeScript", "GraphQL", "Kafka", "Redis"]
    # Short addresses and ampersands grow the most on their way into HTML.
    pool = [
        {"id": number, "name": "@a & " * 50, "location": "<" * 90, "text": " @a & @a ".join(skills[number % 5 :])}
        for number in range(500)
    ]
    bot = new_bot([*pool, {"id": "one", "name": "Nia Okoro", "text": "payroll"}])
    bot.start()
    chat = Chat.open(alice, bot)
    assert "Nobody" in chat.ask("find wound care").text
    assert "#1 Nia Okoro" in chat.ask("find payroll").text
    chat = Chat.open(alice, bot)
    for request in [f"find {', '.join(skills)}", "show the top 500", "shortlist the top 500", "show the shortlist"]:
        chat.say(request)
    assert "And 480 more" in chat.settle()[-1].text
    assert "cannot be delivered" not in bot.log()
