"""Someone who talks to the bot through matrix-nio, which shares no Matrix code with the bot but the ciphers."""

import asyncio
import io
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import nio
from nio.crypto.attachments import decrypt_attachment

from bot import Bot
from homeserver import Homeserver
from support import PASSWORD, Json, eventually

T = TypeVar("T")

ENCRYPTION = {"type": "m.room.encryption", "state_key": "", "content": {"algorithm": "m.megolm.v1.aes-sha2"}}


@dataclass
class Message:
    id: str
    room: str
    sender: str
    content: Json
    was_encrypted: bool

    @property
    def text(self) -> str:
        return str(self.content["body"])

    @property
    def root(self) -> str | None:
        relation = self.content.get("m.relates_to", {})
        return str(relation["event_id"]) if relation.get("rel_type") == "m.thread" else None


class Person:
    """A blocking client. It syncs only while a test waits for something."""

    def __init__(self, server: Homeserver, folder: Path, name: str) -> None:
        self.id = server.register(name)
        self.server = server
        self._loop = asyncio.new_event_loop()
        self._events: defaultdict[str, list[Any]] = defaultdict(list)
        self.client = nio.AsyncClient(server.url, self.id, store_path=str(folder))
        self.do(self.client.login(PASSWORD))
        self.sync()

    def close(self) -> None:
        self.do(self.client.close())
        self._loop.close()

    def do(self, request: Awaitable[Any]) -> Any:
        response = self._loop.run_until_complete(request)
        assert not isinstance(response, nio.ErrorResponse), response
        return response

    def call(self, method: str, path: str, body: Json | None = None) -> Json:
        return self.server.call(method, path, body, self.client.access_token)

    def sync(self, milliseconds: int = 0) -> None:
        response = self.do(self.client.sync(milliseconds, sync_filter={"room": {"timeline": {"limit": 1000}}}))
        for room, update in response.rooms.join.items():
            self._events[room].extend(update.timeline.events)
        if self.client.should_upload_keys:
            self.do(self.client.keys_upload())
        if self.client.should_query_keys:
            self.do(self.client.keys_query())

    def wait_for(self, what: str, attempt: Callable[[], T | None]) -> T:
        def after_sync() -> T | None:
            self.sync(200)
            return attempt()

        return attempt() or eventually(what, after_sync)

    def create_room(self, *invited: str, encrypted: bool = True) -> str:
        state = [ENCRYPTION] if encrypted else []
        return str(self.do(self.client.room_create(invite=invited, initial_state=state)).room_id)

    def join(self, room: str) -> None:
        self.do(self.client.join(room))

    def membership(self, room: str, user: str) -> Json:
        return self.call("GET", f"rooms/{room}/state/m.room.member/{user}")

    def wait_for_membership(self, room: str, user: str, membership: str) -> None:
        eventually(f"{user} to {membership}", lambda: self.membership(room, user)["membership"] == membership)

    def event_ids(self, room: str) -> list[str]:
        return [event.event_id for event in self._events[room]]

    def messages(self, room: str) -> list[Message]:
        """Those that have arrived and can be read, oldest first."""
        return [
            Message(event.event_id, room, event.sender, event.source["content"], event.decrypted)
            for event in self._events[room]
            if event.source.get("type") == "m.room.message"
        ]

    def unreadable(self, room: str, sender: str) -> list[Any]:
        return [event for event in self._events[room] if isinstance(event, nio.MegolmEvent) and event.sender == sender]

    def download(self, message: Message) -> bytes:
        file = message.content.get("file")
        if file is None:
            return bytes(self.do(self.client.download(message.content["url"])).body)
        sealed = self.do(self.client.download(file["url"])).body
        return bytes(decrypt_attachment(sealed, file["key"]["k"], file["hashes"]["sha256"], file["iv"]))

    def keys_of(self, user: str) -> Json:
        return self.call("POST", "keys/query", {"device_keys": {user: []}})

    def devices_of(self, user: str) -> set[str]:
        return set(self.keys_of(user)["device_keys"][user])


def in_thread(root: str) -> Json:
    relation = {"rel_type": "m.thread", "event_id": root, "is_falling_back": True, "m.in_reply_to": {"event_id": root}}
    return {"m.relates_to": relation}


def in_reply_to(event: str) -> Json:
    return {"m.relates_to": {"m.in_reply_to": {"event_id": event}}}


@dataclass
class Chat:
    """One person's view of a room that the bot is in."""

    person: Person
    bot: Bot
    room: str

    @classmethod
    def open(cls, host: Person, bot: Bot, *guests: Person, encrypted: bool = True) -> "Chat":
        room = host.create_room(bot.id, *(guest.id for guest in guests), encrypted=encrypted)
        for guest in guests:
            guest.join(room)
        host.wait_for_membership(room, bot.id, "join")
        return cls(host, bot, room)

    def seen_by(self, person: Person) -> "Chat":
        return Chat(person, self.bot, self.room)

    def send(self, content: Json, kind: str = "m.room.message") -> str:
        self.person.sync()
        sending = self.person.client.room_send(self.room, kind, content, ignore_unverified_devices=True)
        return str(self.person.do(sending).event_id)

    def say(self, text: str, extra: Json | None = None) -> str:
        return self.send({"msgtype": "m.text", "body": text} | (extra or {}))

    def mention(self, text: str, extra: Json | None = None) -> str:
        """As Element writes it: the display name in the body, and the id beside it."""
        name = self.bot.id[1:].split(":")[0]
        return self.say(f"{name}: {text}", {"m.mentions": {"user_ids": [self.bot.id]}} | (extra or {}))

    def react(self, message: Message, key: str) -> str:
        relation = {"rel_type": "m.annotation", "event_id": message.id, "key": key}
        return self.send({"m.relates_to": relation}, "m.reaction")

    def drop(self, name: str, content: bytes, encrypted: bool = True) -> str:
        upload = self.person.client.upload(io.BytesIO(content), filename=name, encrypt=encrypted, filesize=len(content))
        response, keys = self.person.do(upload)
        source = {"file": keys | {"url": response.content_uri}} if encrypted else {"url": response.content_uri}
        return self.send({"msgtype": "m.file", "body": name, "info": {"size": len(content)}} | source)

    def replies(self, after: str | None = None) -> list[Message]:
        """The bot's messages so far, without the progress notes that a busy machine brings about."""
        events = self.person.event_ids(self.room)
        later = set(events if after is None else events[events.index(after) :] if after in events else [])
        return [
            message
            for message in self.person.messages(self.room)
            if message.id in later and message.sender == self.bot.id and not message.text.startswith("Working on it")
        ]

    def answer(self, event: str, matches: Callable[[Message], bool] = lambda _: True) -> Message:
        """The bot's first such message after the event."""
        return self.person.wait_for("an answer", lambda: next(filter(matches, self.replies(event)), None))

    def wait_for_replies(self, count: int) -> None:
        self.person.wait_for(f"{count} replies", lambda: len(self.replies()) >= count)

    def ask(self, text: str, extra: Json | None = None) -> Message:
        return self.answer(self.say(text, extra))

    def settle(self, after: str | None = None) -> list[Message]:
        """Every reply that the bot is going to give to what has been said, which a last question flushes out."""
        last = self.answer(self.mention("help"), lambda message: message.text.startswith("Start: paste"))
        eventually("the bot to finish", self.bot.is_idle)
        self.person.sync()
        assert not self.person.unreadable(self.room, self.bot.id)
        return [reply for reply in self.replies(after) if reply.text != last.text]
