//! RTF, from rtf-grimoire's tokens.

use anyhow::{Result, anyhow};
use encoding_rs::WINDOWS_1252;
use rtf_grimoire::tokenizer::{Token, parse_finished};

use super::{Document, LEAST_POINTS, is_white};

/// Groups that hold no running text.
const SKIPPED: [&str; 12] = [
    "fonttbl",
    "colortbl",
    "stylesheet",
    "info",
    "pict",
    "object",
    "fldinst",
    "listtable",
    "listoverridetable",
    "shprslt",
    "sn",
    "sv",
];

#[derive(Clone, Copy, Default)]
struct State {
    is_skipped: bool,
    is_invisible: bool,
    is_tiny: bool,
    is_white: bool,
    is_on_colour: bool,
    /// How many plain characters follow a Unicode one as its stand-in, less one.
    extra_stand_ins: i32,
}

pub(super) fn read(bytes: &[u8]) -> Result<Document> {
    let tokens = parse_finished(bytes).map_err(|_| anyhow!("it is not readable RTF"))?;
    let mut document = Document::default();
    let (mut state, mut enclosing) = (State::default(), Vec::new());
    let (mut encoding, mut stand_ins, mut is_cell_shaded) = (WINDOWS_1252, 0, false);
    // The first colour is the automatic one, which the table leaves empty.
    let (mut colours, mut colour) = (vec![[0_u8; 3]], [0_u8; 3]);
    // One character may take several escaped bytes.
    let mut undecoded = Vec::new();
    for token in &tokens {
        let mut write = |text: &str, state: State| {
            if !state.is_skipped {
                document.push(
                    text,
                    state.is_invisible || state.is_tiny || (state.is_white && !state.is_on_colour && !is_cell_shaded),
                );
            }
        };
        let is_bytes = matches!(token, Token::Text(_) | Token::Newline(_))
            || matches!(token, Token::ControlWord { name, .. } if name == "'");
        if !is_bytes && !undecoded.is_empty() {
            write(&encoding.decode(&std::mem::take(&mut undecoded)).0, state);
        }
        match token {
            Token::StartGroup => enclosing.push(state),
            Token::EndGroup => state = enclosing.pop().unwrap_or_default(),
            Token::Text(text) => undecoded.extend(text.get(std::mem::take(&mut stand_ins)..).unwrap_or_default()),
            Token::ControlSymbol('*') => state.is_skipped = true,
            Token::ControlSymbol('\n' | '\r') => write("\n", state),
            Token::ControlSymbol('~') => write(" ", state),
            Token::ControlSymbol('_') => write("-", state),
            Token::ControlSymbol(symbol @ ('\\' | '{' | '}')) => write(&symbol.to_string(), state),
            Token::ControlWord { name, arg } => {
                let number = arg.unwrap_or(1);
                let is_white = colours.get(number as usize).is_some_and(|&colour| is_white(colour));
                match name.as_str() {
                    "'" if stand_ins > 0 => stand_ins -= 1,
                    "'" => undecoded.push(number as u8),
                    "u" => {
                        write(&char::from_u32(u32::from(number as u16)).unwrap_or(' ').to_string(), state);
                        stand_ins = (state.extra_stand_ins + 1).max(0) as usize;
                    }
                    "uc" => state.extra_stand_ins = number.saturating_sub(1),
                    "ansicpg" => encoding = codepage::to_encoding(number as u16).unwrap_or(WINDOWS_1252),
                    "par" | "line" | "cell" | "nestcell" | "sect" | "page" => write("\n", state),
                    "tab" => write("\t", state),
                    "endash" | "emdash" => write("–", state),
                    "bullet" => write("•", state),
                    "lquote" | "rquote" => write("’", state),
                    "ldblquote" | "rdblquote" => write("\"", state),
                    // A text box's words lie within a group that is otherwise skipped.
                    "shptxt" => {
                        state = State { is_on_colour: true, extra_stand_ins: state.extra_stand_ins, ..State::default() }
                    }
                    "red" => colour[0] = number as u8,
                    "green" => colour[1] = number as u8,
                    "blue" => colours.push([colour[0], colour[1], number as u8]),
                    "cf" => state.is_white = is_white,
                    "highlight" | "cb" | "cbpat" | "chcbpat" => state.is_on_colour = number > 0 && !is_white,
                    "clcbpat" => is_cell_shaded |= !is_white,
                    "trowd" => is_cell_shaded = false,
                    "fs" => state.is_tiny = (number as f32) < 2.0 * LEAST_POINTS,
                    "v" | "deleted" => state.is_invisible = number != 0,
                    "plain" => (state.is_invisible, state.is_tiny, state.is_white) = (false, false, false),
                    other => state.is_skipped |= SKIPPED.contains(&other),
                }
            }
            _ => {}
        }
    }
    document.push(&encoding.decode(&undecoded).0, false);
    Ok(document)
}
