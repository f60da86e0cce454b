"""End-to-end tests of the Matrix adapter. Run them with `SHORTLISTER_BIN=path/to/shortlister pytest`.

The labels B14 to B22 are those of the table in `docs/testing.md`. Every person here is fictional.
"""

from collections.abc import Callable, Iterator
from contextlib import closing

import pytest

from bot import POOL, Bot
from homeserver import Homeserver
from person import Chat, Person
from support import Json


@pytest.fixture(scope="session")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Homeserver]:
    server = Homeserver(tmp_path_factory.mktemp("synapse"))
    yield server
    server.stop()


@pytest.fixture(scope="session")
def alice(server: Homeserver, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Person]:
    """A recruiter on the allow list."""
    with closing(Person(server, tmp_path_factory.mktemp("alice"), "alice")) as person:
        yield person


@pytest.fixture(scope="session")
def bob(server: Homeserver, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Person]:
    """Her colleague, also on the list."""
    with closing(Person(server, tmp_path_factory.mktemp("bob"), "bob")) as person:
        yield person


@pytest.fixture(scope="session")
def stranger(server: Homeserver, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Person]:
    with closing(Person(server, tmp_path_factory.mktemp("stranger"), "stranger")) as person:
        yield person


@pytest.fixture(scope="session")
def shared_bot(
    server: Homeserver, alice: Person, bob: Person, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Bot]:
    bot = Bot(server, tmp_path_factory.mktemp("bot"), [alice.id, bob.id], POOL)
    try:
        bot.start()
        yield bot
    finally:
        bot.kill()


@pytest.fixture
def bot(shared_bot: Bot) -> Iterator[Bot]:
    """A running bot for the tests that never stop it. A failed test shows what it logged meanwhile."""
    before = len(shared_bot.log())
    yield shared_bot
    print(shared_bot.log()[before:])


@pytest.fixture
def new_bot(
    server: Homeserver, alice: Person, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Callable[[list[Json]], Bot]]:
    """Makes a bot with the given pool, which has yet to be started."""
    bots: list[Bot] = []

    def make(pool: list[Json]) -> Bot:
        bots.append(Bot(server, tmp_path_factory.mktemp("bot"), [alice.id], pool))
        return bots[-1]

    yield make
    for bot in bots:
        bot.kill()
        print(bot.log())


@pytest.fixture
def own_bot(new_bot: Callable[[list[Json]], Bot]) -> Bot:
    """A running bot that the test may stop."""
    bot = new_bot(POOL)
    bot.start()
    return bot


@pytest.fixture
def direct(alice: Person, bot: Bot) -> Chat:
    """A new encrypted room of Alice and the bot."""
    return Chat.open(alice, bot)


@pytest.fixture
def team(alice: Person, bob: Person, bot: Bot) -> Chat:
    """A new encrypted room of Alice, Bob and the bot, as Alice sees it."""
    return Chat.open(alice, bot, bob)
