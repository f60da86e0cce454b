//! Drives the real binary and the library, on files and servers that the tests make themselves.

#[cfg(feature = "bert")]
mod bert;
mod conversation;
mod day;
mod documents;
mod evaluation;
mod extraction;
mod fixtures;
mod import;
mod layouts;
mod lessons;
mod messages;
mod ontology;
mod pool;
mod ranking;
mod related;
mod requests;
mod screening;
#[cfg(feature = "slack")]
mod slack;
mod stores;
mod support;
