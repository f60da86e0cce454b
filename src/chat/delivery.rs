//! Cuts a reply into pieces that a platform accepts, and sends each until it is through.

use anyhow::Result;

use super::hub::Hub;
use super::platform::{Incoming, Piece, Place, Platform, persist};
use crate::dialogue::note;
use crate::dialogue::wording::{Button, Message, Paragraph, Picture};
use crate::workspace::now;

/// With their buttons, this many paragraphs stay well under Slack's 50 blocks.
const PARAGRAPHS_A_PIECE: usize = 18;

pub(super) fn text_pieces(paragraphs: Vec<Paragraph>, next_steps: Vec<Button>, capacity: usize) -> Vec<Piece> {
    let size = |paragraph: &Paragraph| paragraph.lead.len() + paragraph.text.len() + 2;
    let mut groups: Vec<Vec<Paragraph>> = Vec::new();
    for paragraph in paragraphs.into_iter().flat_map(|paragraph| split(paragraph, capacity)) {
        match groups.last_mut().filter(|group| {
            group.len() < PARAGRAPHS_A_PIECE && group.iter().map(size).sum::<usize>() + size(&paragraph) <= capacity
        }) {
            Some(group) => group.push(paragraph),
            None => groups.push(vec![paragraph]),
        }
    }
    let last = groups.len().saturating_sub(1);
    groups
        .into_iter()
        .enumerate()
        .map(|(index, paragraphs)| Piece::Text {
            paragraphs,
            next_steps: if index == last { next_steps.clone() } else { Vec::new() },
        })
        .collect()
}

/// A paragraph too long for one message goes on in the next, from a line or a word.
fn split(mut paragraph: Paragraph, capacity: usize) -> Vec<Paragraph> {
    let mut parts = Vec::new();
    while paragraph.lead.len() + paragraph.text.len() > capacity {
        let room = paragraph.text.floor_char_boundary(capacity.saturating_sub(paragraph.lead.len()).max(4));
        let cut = paragraph.text[..room]
            .rfind('\n')
            .or(paragraph.text[..room].rfind(' '))
            .filter(|&cut| cut > 0)
            .unwrap_or(room);
        parts.push(Paragraph {
            lead: std::mem::take(&mut paragraph.lead),
            text: paragraph.text.drain(..cut).collect(),
            buttons: Vec::new(),
        });
    }
    parts.push(paragraph);
    parts
}

impl<P: Platform> Hub<P> {
    pub(super) async fn deliver(&self, incoming: &Incoming, thread: &str, mut message: Message) -> Result<()> {
        let mut private = text_pieces(std::mem::take(&mut message.private), Vec::new(), P::CAPACITY);
        private.extend(std::mem::take(&mut message.private_files).into_iter().map(Piece::File));
        let mut public = text_pieces(message.paragraphs, message.next_steps, P::CAPACITY);
        if !message.pictures.is_empty() {
            let pictures = tokio::task::spawn_blocking(move || {
                message
                    .pictures
                    .iter()
                    .map(Picture::png)
                    .filter_map(|png| {
                        png.inspect_err(|error| tracing::error!("a picture cannot be drawn: {error:#}")).ok()
                    })
                    .collect::<Vec<_>>()
            });
            public.extend(pictures.await.unwrap_or_default().into_iter().map(Piece::File));
        }
        // The private part goes first, so that the thread is never told of something that did not arrive.
        if !private.is_empty() {
            let place = if incoming.place.is_direct {
                Ok(incoming.place.clone())
            } else {
                persist("opening a direct message", || self.platform.private_place(&incoming.sender)).await
            };
            let is_sent = match place {
                Ok(place) => {
                    self.send_all(&place, &place.thread(P::NAME), &format!("{} private", incoming.key), &private, true)
                        .await?
                }
                Err(_) => false,
            };
            if !is_sent {
                public.extend(text_pieces(
                    self.saying(thread, &note!("private-failed")).paragraphs,
                    Vec::new(),
                    P::CAPACITY,
                ));
            }
        }
        self.send_all(&incoming.place, thread, &incoming.key, &public, false).await.map(drop)
    }

    /// Passes over the pieces that went out before a restart. False if the platform refused any for good.
    async fn send_all(
        &self,
        place: &Place,
        thread: &str,
        key: &str,
        pieces: &[Piece],
        has_sequel: bool,
    ) -> Result<bool> {
        let mut is_whole = true;
        for (index, piece) in pieces.iter().enumerate() {
            let key = format!("{key} part {index}");
            // The last piece is recorded by marking the message answered.
            let is_recorded = has_sequel || index + 1 < pieces.len();
            let owned = key.clone();
            if is_recorded && self.blocking(move |engine| engine.workspace.journal.sent(&owned)).await?.is_some() {
                continue;
            }
            if let Err(error) = persist("sending a reply", || self.platform.send(place, thread, &key, piece)).await {
                tracing::error!("a reply cannot be delivered: {error:#}");
                is_whole = false;
            } else if is_recorded {
                self.record(move |engine| engine.workspace.journal.remember_sent(&key, "", "", now())).await;
            }
        }
        Ok(is_whole)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(100))]

        #[test]
        fn pieces_fit_and_lose_nothing(texts in prop::collection::vec("[aé \n]{0,300}", 0..40)) {
            let mut sent = String::new();
            for piece in text_pieces(texts.iter().cloned().map(Paragraph::plain).collect(), Vec::new(), 100) {
                let Piece::Text { paragraphs, .. } = piece else { unreachable!() };
                prop_assert!(crate::dialogue::wording::plain_text(&paragraphs).len() <= 100 && paragraphs.len() <= PARAGRAPHS_A_PIECE);
                sent.extend(paragraphs.into_iter().map(|paragraph| paragraph.text));
            }
            prop_assert_eq!(sent, texts.concat());
        }
    }
}
