"""Threads, replies, edits and reactions."""

from bot import Bot
from person import Chat, Person, in_reply_to, in_thread


def test_a_mention_starts_an_encrypted_thread_that_colleagues_refine_without_one(team: Chat, bob: Person) -> None:
    root = team.mention("find Angular, CMS, SQL")
    assert "Vue.js is close to Angular because both are front-end frameworks." in team.answer(root).text
    assert team.seen_by(bob).ask("more weight on Angular", in_thread(root)).text.startswith("Angular now weighs 75")
    assert team.ask("drop CMS", in_thread(root)).text.startswith("CMS dropped.")
    team.say("lunch at noon?", in_thread(root))
    team.say("find Java")
    team.say(team.bot.id.replace("localhost", "elsewhere.example") + " find Java")
    assert [(reply.root, reply.was_encrypted) for reply in team.settle()] == [(root, True)] * 3


def test_threads_hold_separate_searches(team: Chat) -> None:
    web, care = team.mention("find Angular, SQL"), team.say(f"{team.bot.id} find wound care")
    team.settle()
    assert "Angular: weight" in team.ask("status", in_thread(web)).text
    status = team.ask("status", in_thread(care)).text
    assert "wound care: weight" in status.lower() and "Angular" not in status


def test_a_direct_message_needs_no_mention(direct: Chat) -> None:
    reply = direct.ask("find Python, Flask")
    assert "#1 Noor Haddad" in reply.text and reply.root is None and reply.was_encrypted
    assert direct.ask("drop Flask").text.startswith("Flask dropped.")


def test_a_message_sent_before_the_bot_has_joined_is_answered(alice: Person, bot: Bot) -> None:
    chat = Chat(alice, bot, alice.create_room(bot.id))
    assert chat.ask("find SQL").text.startswith("Looking for SQL")


def test_notices_of_other_bots_are_not_answered(direct: Chat) -> None:
    direct.say("find SQL", {"msgtype": "m.notice"})
    direct.send({"msgtype": "m.text", "body": 5})
    assert direct.settle() == []


def test_b15_a_second_invitation_runs_no_old_command(direct: Chat, alice: Person, bot: Bot) -> None:
    direct.ask("find Angular, SQL")
    direct.ask("more weight on Angular")
    alice.do(alice.client.room_kick(direct.room, bot.id))
    while_away = direct.say("drop SQL")
    alice.do(alice.client.room_invite(direct.room, bot.id))
    alice.wait_for_membership(direct.room, bot.id, "join")
    assert direct.settle(while_away) == []
    status = direct.ask("status").text
    assert "Angular: weight 75" in status and "SQL: weight" in status


def test_b16_an_edit_is_not_applied_again(direct: Chat) -> None:
    direct.ask("find Angular, SQL")
    original = direct.say("more weight on Angular")
    direct.answer(original)
    edit = {
        "m.new_content": {"msgtype": "m.text", "body": "more weight on Angular!"},
        "m.relates_to": {"rel_type": "m.replace", "event_id": original},
    }
    assert direct.ask("* more weight on Angular!", edit).text.startswith("I do not act on edits")
    assert "Angular: weight 75" in direct.ask("status").text


def test_b18_a_withheld_key_is_explained_once_and_later_messages_work(direct: Chat, alice: Person) -> None:
    direct.ask("find Angular, SQL")
    device = next(iter(alice.client.device_store.active_user_devices(direct.bot.id)))
    alice.client.blacklist_device(device)
    try:
        sealed = direct.say("drop SQL")
    finally:
        alice.client.unblacklist_device(device)
    direct.say("more weight on SQL")
    explanation, later = direct.settle(sealed)
    assert explanation.text.startswith("I cannot decrypt") and later.text.startswith("SQL now weighs 75")


def test_b19_replies_read_alike_with_and_without_a_quote_which_never_runs(team: Chat, bot: Bot) -> None:
    root = team.mention("find Angular, SQL, Docker")
    listing = team.answer(root)
    plain = team.ask("more weight on Angular", in_reply_to(listing.id))
    quoted = team.ask(f"> <{bot.id}> drop Docker\n> drop Angular\n\nmore weight on SQL", in_reply_to(listing.id))
    assert plain.text.startswith("Angular now weighs 75") and quoted.text.startswith("SQL now weighs 75")
    assert plain.root == quoted.root == root
    assert "Docker: weight" in team.ask("status", in_thread(root)).text
    aside = team.say(f"> <{team.person.id}> {bot.id} find Java\n\nfind Python", in_reply_to(root))
    assert team.settle(aside) == []


def test_a_number_as_a_reaction_means_its_person_after_the_list_has_changed(team: Chat, bob: Person) -> None:
    root = team.mention("find Python, Flask")
    listing = team.answer(root)
    assert "#1 Nia Okoro" in team.ask("new search: wound care", in_thread(root)).text
    colleague = team.seen_by(bob)
    why = colleague.answer(colleague.react(listing, "1\ufe0f\u20e3"))
    assert "Noor Haddad" in why.text and why.root == root
    team.settle()
    assert team.settle(team.react(listing, "🎉")) == []


def test_b20_thumbs_mean_the_same_however_they_are_drawn(direct: Chat) -> None:
    direct.ask("find Python, Flask")
    why = direct.ask("why 1")
    direct.settle()
    for thumb in ["👍", "👍\ufe0f", "👍🏽"]:
        assert direct.answer(direct.react(why, thumb)).text.startswith("Noor Haddad is on the shortlist")
        assert direct.ask("undo").text.startswith("Undone.")
