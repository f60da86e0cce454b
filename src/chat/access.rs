//! Who gets answers, and where. Closed by default.

use super::platform::{Audience, Incoming};
use crate::settings::Settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Granted,
    NotThisPerson,
    NotInThisPlace,
}

pub fn is_listed(settings: &Settings, id: &str) -> bool {
    settings.allow.iter().any(|allowed| allowed == id)
}

pub fn is_administrator(settings: &Settings, user: &str) -> bool {
    settings.administrators.is_empty() || settings.administrators.iter().any(|administrator| administrator == user)
}

pub fn decide(settings: &Settings, incoming: &Incoming, audience: &Audience) -> Access {
    let is_place_listed = is_listed(settings, &incoming.place.channel);
    if !is_listed(settings, &incoming.sender) && (!is_place_listed || audience.is_outsider) {
        return Access::NotThisPerson;
    }
    let are_all_listed =
        audience.members.as_ref().is_some_and(|members| members.iter().all(|member| is_listed(settings, member)));
    if (is_place_listed || are_all_listed) && !audience.is_shared { Access::Granted } else { Access::NotInThisPlace }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chat::platform::Place;

    #[test]
    fn both_the_person_and_the_place_must_be_allowed() {
        let settings = Settings { allow: vec!["U1".into(), "U2".into(), "C1".into()], ..Settings::default() };
        let of = |members: &[&str]| Audience {
            members: Some(members.iter().map(|&member| member.into()).collect()),
            ..Audience::default()
        };
        for (sender, channel, audience, expected) in [
            ("U1", "C9", of(&["U1", "U2"]), Access::Granted),
            ("U1", "C9", of(&["U1", "U9"]), Access::NotInThisPlace),
            ("U1", "C9", Audience::default(), Access::NotInThisPlace),
            ("U9", "C9", of(&["U9"]), Access::NotThisPerson),
            ("U9", "C1", Audience::default(), Access::Granted),
            ("U9", "C1", Audience { is_outsider: true, ..Audience::default() }, Access::NotThisPerson),
            ("U1", "C1", Audience { is_shared: true, ..Audience::default() }, Access::NotInThisPlace),
        ] {
            let incoming = Incoming {
                sender: sender.into(),
                place: Place { channel: channel.into(), ..Place::default() },
                ..Incoming::default()
            };
            assert_eq!(decide(&settings, &incoming, &audience), expected, "{sender} in {channel}: {audience:?}");
            assert_eq!(decide(&Settings::default(), &incoming, &audience), Access::NotThisPerson);
        }
    }
}
