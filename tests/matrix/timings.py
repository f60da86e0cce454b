"""Times each chat action in an encrypted room on a local Synapse: `python timings.py DATA OFFERS.jsonl`.

The time runs from the server's taking a message to its taking the reply. It writes to DATA, so give it a copy.
"""

import json
import shutil
import statistics
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from bot import POOL, Bot
from homeserver import Homeserver
from person import Chat, Person

ACTIONS = (Path(__file__).parents[2] / "benches" / "actions.txt").read_text().splitlines()
ROOMS = 5


def milliseconds(chat: Chat, text: str) -> int:
    question = chat.say(text)
    events = [question, chat.answer(question).id]
    asked, answered = (chat.person.call("GET", f"rooms/{chat.room}/event/{event}") for event in events)
    return int(answered["origin_server_ts"] - asked["origin_server_ts"])


def main(data: Path, offers: Path) -> None:
    with ExitStack() as stack:
        synapse, client, own = (Path(stack.enter_context(tempfile.TemporaryDirectory())) for _ in range(3))
        server = Homeserver(synapse)
        stack.callback(server.stop)
        person = stack.enter_context(closing(Person(server, client, "recruiter")))
        bot = Bot(server, own, [person.id], POOL)
        bot.data = data
        if (data / "matrix").exists():
            raise SystemExit(f"{data} holds a bot's Matrix login; give a copy without it")
        stack.callback(shutil.rmtree, data / "matrix")
        stack.callback(bot.stop)
        bot.start()
        chats = [Chat.open(person, bot) for _ in range(ROOMS)]
        pasted = [f"new search: {json.loads(line)['text']}" for line in offers.read_text().splitlines()[:ROOMS]]
        turns = [("help", ["help"] * ROOMS), ("a pasted offer", pasted), *((text, [text] * ROOMS) for text in ACTIONS)]
        for name, texts in turns:
            times = [milliseconds(chat, text) for chat, text in zip(chats, texts, strict=True)]
            print(f"{statistics.median(times):8.0f} ms  {name} (slowest {max(times)})")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
