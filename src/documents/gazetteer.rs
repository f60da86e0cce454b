//! What the readers of names, places and jobs ask of the ontology.

use crate::text::Word;

pub trait Gazetteer {
    /// Does the text name a skill or a job role?
    fn is_trade(&self, text: &str) -> bool;
    /// Is the word part of any skill's or role's name?
    fn knows(&self, word: &Word) -> bool;
    fn names_a_role(&self, text: &str) -> bool;
    /// Is it a few words around a role, or around a word that roles are built on, such as "operative"?
    fn is_a_title(&self, text: &str) -> bool;
}
