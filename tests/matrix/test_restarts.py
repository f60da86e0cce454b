"""The login, the device and the place in each room, through stops, crashes and losses."""

import json
import shutil
from collections.abc import Callable

import vodozemac

from bot import POOL, Bot
from homeserver import Homeserver
from person import Chat, Message, Person
from support import PASSWORD, Json, eventually


def is_signed(signed: Json, user: str, key: Json) -> bool:
    [(name, public)] = key["keys"].items()
    signature = signed["signatures"][user].get(name)
    content = {field: value for field, value in signed.items() if field not in ("signatures", "unsigned")}
    canonical = json.dumps(content, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    if signature is not None:
        signer = vodozemac.Ed25519PublicKey.from_base64(public)
        signer.verify_signature(canonical.encode(), vodozemac.Ed25519Signature.from_base64(signature))
    return signature is not None


def cross_signed_devices(observer: Person, bot: Bot) -> set[str]:
    keys = observer.keys_of(bot.id)
    master, self_signing = keys["master_keys"][bot.id], keys["self_signing_keys"][bot.id]
    assert is_signed(self_signing, bot.id, master)
    return {name for name, device in keys["device_keys"][bot.id].items() if is_signed(device, bot.id, self_signing)}


def say_weights(chat: Chat, weights: range) -> None:
    for weight in weights:
        chat.say(f"Angular {weight}%")


def assert_each_applied_once_in_order(replies: list[Message], weights: range) -> None:
    """Each reply names the weight before it, which shows a change that was lost, repeated or out of turn."""
    changes = [
        f"Angular now weighs {now} (was {before})." for now, before in zip(weights, [50, *weights], strict=False)
    ]
    assert [reply.text[: reply.text.find(".") + 1] for reply in replies] == changes


def test_the_device_is_cross_signed_and_its_recovery_key_is_private(alice: Person, bot: Bot) -> None:
    assert len(alice.devices_of(bot.id)) == 1 and cross_signed_devices(alice, bot) == alice.devices_of(bot.id)
    for secret in ["recovery-key", "session.json"]:
        assert (bot.data / "matrix" / secret).stat().st_mode & 0o077 == 0
    assert (bot.data / "matrix" / "recovery-key").read_text() not in bot.log()


def test_the_login_and_the_search_outlive_a_stop_and_a_kill(alice: Person, own_bot: Bot) -> None:
    chat = Chat.open(alice, own_bot)
    listing = chat.ask("find Python, Flask")
    login = own_bot.token(), alice.devices_of(own_bot.id)
    assert own_bot.stop() == 0
    own_bot.password = "not needed again"
    own_bot.start()
    assert chat.ask("drop Flask").text.startswith("Flask dropped.")
    own_bot.kill()
    own_bot.start()
    assert "Noor Haddad" in chat.answer(chat.react(listing, "1\ufe0f\u20e3")).text
    assert (own_bot.token(), alice.devices_of(own_bot.id)) == login


def test_b14_a_restart_repeats_nothing_and_catches_up_on_30_messages_in_order(alice: Person, own_bot: Bot) -> None:
    chat = Chat.open(alice, own_bot)
    chat.ask("find Angular, SQL")
    own_bot.kill()
    say_weights(chat, range(11, 41))
    invited_meanwhile = Chat(alice, own_bot, alice.create_room(own_bot.id))
    waiting = invited_meanwhile.say("find SQL")
    own_bot.start()
    assert invited_meanwhile.answer(waiting).text.startswith("Looking for SQL")
    replies = chat.settle()
    assert_each_applied_once_in_order(replies[1:], range(11, 41))
    own_bot.stop()
    own_bot.start()
    assert chat.settle() == replies


def test_b14_history_from_before_the_first_start_or_the_invitation_is_not_answered(
    server: Homeserver, alice: Person, new_bot: Callable[[list[Json]], Bot]
) -> None:
    bot = new_bot(POOL)
    joined = Chat(alice, bot, alice.create_room(bot.id, encrypted=False))
    login = {"type": "m.login.password", "identifier": {"type": "m.id.user", "user": bot.id}, "password": PASSWORD}
    server.call("POST", f"join/{joined.room}", {}, server.call("POST", "login", login)["access_token"])
    joined.say("find SQL")
    bot.start()
    invited = Chat(alice, bot, alice.create_room(encrypted=False))
    invited.say("find SQL")
    alice.do(alice.client.room_invite(invited.room, bot.id))
    assert joined.settle() == invited.settle() == []


def test_each_message_is_answered_once_through_kills_in_mid_work(alice: Person, own_bot: Bot) -> None:
    chat = Chat.open(alice, own_bot)
    chat.ask("find Angular, SQL")
    own_bot.kill()
    say_weights(chat, range(11, 26))
    for count in [2, 6, 10]:
        own_bot.start()
        chat.wait_for_replies(count)
        own_bot.kill()
    own_bot.start()
    assert_each_applied_once_in_order(chat.settle()[1:], range(11, 26))


def test_each_message_is_answered_once_through_a_rate_limit(server: Homeserver, alice: Person, own_bot: Bot) -> None:
    chat = Chat.open(alice, own_bot)
    server.limit_to_a_message_a_second(own_bot.id)
    chat.say("find Angular, SQL")
    say_weights(chat, range(11, 14))
    assert_each_applied_once_in_order(chat.settle()[1:], range(11, 14))


def test_b17_a_lost_key_store_or_a_logout_gives_a_new_cross_signed_device(
    server: Homeserver, alice: Person, own_bot: Bot
) -> None:
    chat = Chat.open(alice, own_bot)
    chat.ask("find Angular, SQL, Docker")
    identity = alice.keys_of(own_bot.id)["master_keys"][own_bot.id]["keys"]
    losses: dict[str, Callable[[], object]] = {
        "Docker": lambda: shutil.rmtree(own_bot.data / "matrix" / "store"),
        "SQL": lambda: server.call("POST", "logout", {}, own_bot.token()),
    }
    for skill, lose in losses.items():
        before = alice.devices_of(own_bot.id)
        own_bot.stop()
        lose()
        own_bot.start()
        devices = alice.devices_of(own_bot.id)
        # A device that is left behind would be sent keys that nobody collects.
        assert len(devices) == 1 and devices != before and cross_signed_devices(alice, own_bot) == devices
        alice.sync()
        alice.client.invalidate_outbound_session(chat.room)
        assert chat.ask(f"drop {skill}").text.startswith(f"{skill} dropped.")
    assert alice.keys_of(own_bot.id)["master_keys"][own_bot.id]["keys"] == identity


def test_the_bot_outlasts_a_restart_of_the_homeserver(server: Homeserver, direct: Chat, bot: Bot) -> None:
    direct.ask("find Angular, SQL")
    server.stop()
    try:
        eventually("the health check to fail", lambda: not bot.is_connected())
    finally:
        server.start()
    assert direct.ask("drop SQL").text.startswith("SQL dropped.")
    eventually("the health check to pass", bot.is_connected)


def test_a_wrong_password_is_named_by_doctor_and_by_serve(new_bot: Callable[[list[Json]], Bot]) -> None:
    bot = new_bot(POOL)
    assert "Matrix accepts the user and the password" in bot.run("doctor").stdout
    bot.password = "a wrong one"
    doctor, serve = bot.run("doctor"), bot.run("serve")
    assert doctor.returncode != 0 and "SHORTLISTER_MATRIX_PASSWORD" in doctor.stdout
    assert serve.returncode != 0 and "cannot log in to Matrix" in serve.stderr
