//! The kinds of request. `models/messages/README.md` describes each.

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
#[value(rename_all = "snake_case")]
#[rustfmt::skip]
pub(super) enum Intent {
    None, Search, Raise, Lower, Add, Drop, Replace, Instead, Weight, Require, Optional, Exclude, AnyOf, Relate, Years,
    Recent, Location, Field, NotFrom, OnlyFile, Lift, IncludeUnknown, Average, Min, Max, Top, Sampled, Show, More,
    Explain, WhyNot, Similar, Hide, Compare, Shortlist, Unshortlist, ShortlistTop, ShowShortlist, Note, Mark, Contact,
    Export, Summary, Blind, Unblind, Undo, Restart, Status, Insights, Help, Name, Reopen, Searches, Watch, Unwatch,
    TeachKind, TeachApart, Lessons, Unteach, Erase, Outcome, Screen, UseScreening, Refuse, Yes, No,
}

pub(super) const INTENTS: usize = Intent::No as usize + 1;

impl Intent {
    /// Its argument may be any words, so none of them can be set aside as talk.
    pub fn has_free_text(self) -> bool {
        matches!(
            self,
            Self::Search
                | Self::Note
                | Self::Mark
                | Self::Name
                | Self::Reopen
                | Self::Outcome
                | Self::Field
                | Self::ShortlistTop
        )
    }

    pub fn at(index: usize) -> Self {
        Self::value_variants()[index]
    }
}
