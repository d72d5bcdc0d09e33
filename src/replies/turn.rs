//! The part of a model's output that it says to the user: not its thinking, and not the question.
//!
//! Every model has control tokens of its own, but they share a shape, which is a short name in
//! brackets. The words of the name tell what the token does:
//!
//! ```text
//! <|im_start|>user  q  <|im_end|>  <|im_start|>assistant  <think> … </think>  Answer: 2  <|im_end|>  <pad>
//! another's turn       its end     the model's turn       thinking            said       its end     nothing
//! ```

use crate::puzzles::{Cause, Grade};

const LONGEST_NAME: usize = 48;

const THINKING: [&str; 5] = ["think", "thinking", "thought", "thoughts", "reasoning"];
const MODEL_ROLES: [&str; 4] = ["assistant", "model", "chatbot", "bot"];
const OTHER_ROLES: [&str; 5] = ["user", "human", "system", "developer", "inst"];
/// What a closing token closes if it ends a turn. `<|end_of_box|>` ends none.
const TURNS: [&str; 7] = ["", "im", "s", "turn", "text", "sentence", "message"];
/// Names that end a turn without looking like a closing token.
const STOPS: [&str; 5] = ["eos", "eot", "eom", "eod", "return"];

/// What a control token does.
#[derive(PartialEq)]
enum Effect {
    BeginsModelTurn,
    BeginsOtherTurn,
    EndsTurn,
    BeginsThinking,
    EndsThinking,
    /// Padding, markup, and whatever else is no text.
    Nothing,
}

struct Token {
    length: usize,
    /// The name without the words that open or close, so that both tokens of a pair have the same.
    subject: String,
    effect: Effect,
}

/// The model's last turn, without its thinking and its control tokens. The error is the grade of a
/// text in which nothing can count as a reply.
pub fn spoken(text: &str) -> Result<String, Grade> {
    if is_messages(text) {
        return Err(Grade::missing(
            "the reply is a list of messages or their parts; name the text of the last with \
             --answer-field, such as FIELD.-1.content",
        ));
    }
    // A decoder that drops gpt-oss's tokens leaves their labels: `analysis…assistantfinal…`.
    let text = text.rsplit_once("assistantfinal").map_or(text, |(_, said)| said);
    let opens_analysis =
        text.strip_prefix("analysis").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    let mut turn = Turn { thinking: opens_analysis.then(String::new), ..Turn::default() };

    let mut done = 0;
    for (at, _) in text.match_indices(['<', '[', '◁']) {
        if let Some(token) = Token::at_start_of(&text[at..]) {
            turn.take_text(&text[done..at]);
            done = at + token.length;
            turn.take_token(token);
        }
    }
    turn.take_text(&text[done..]);
    match turn.thinking {
        Some(_) => Err(Grade::failed(Cause::CutOff, "the reply ends while it is still thinking")),
        None => Ok(turn.said),
    }
}

/// The model's latest turn, as far as the text has been read.
#[derive(Default)]
struct Turn {
    said: String,
    /// The subject of the token that has opened the thinking, until that is closed.
    thinking: Option<String>,
    is_over: bool,
}

impl Turn {
    fn take_text(&mut self, text: &str) {
        if self.is_over || self.thinking.is_some() {
            return;
        }
        // A space keeps apart what the token between two texts kept apart.
        if self.said.is_empty() {
            self.said += text.trim_start();
        } else {
            self.said.extend([" ", text]);
        }
    }

    fn take_token(&mut self, Token { subject, effect, .. }: Token) {
        match (effect, &self.thinking) {
            (Effect::BeginsModelTurn, _) => *self = Self::default(),
            _ if self.is_over => {}
            (Effect::BeginsOtherTurn, _) => self.is_over = true,
            // Before any text, an end token is padding.
            (Effect::EndsTurn, None) => self.is_over = !self.said.is_empty(),
            (Effect::BeginsThinking, None) => self.thinking = Some(subject),
            // Many chat templates open the thinking themselves, so all the text so far was thinking.
            (Effect::EndsThinking, None) => self.said.clear(),
            (Effect::EndsThinking, Some(open)) if *open == subject => {
                self.thinking = None;
                self.take_text("\n");
            }
            _ => {}
        }
    }
}

impl Token {
    /// `text` starts with an opening bracket.
    fn at_start_of(text: &str) -> Option<Self> {
        let inside = &text[text.ceil_char_boundary(1)..];
        let is_in_name = |c: &char| c.is_ascii_alphanumeric() || "_▁:/|｜".contains(*c);
        let name_chars = inside.chars().take(LONGEST_NAME).take_while(is_in_name);
        let (name, rest) = inside.split_at(name_chars.map(char::len_utf8).sum());
        let rest = rest.strip_prefix(['>', ']', '▷'])?;
        if !name.contains(char::is_alphabetic) {
            return None;
        }

        let lower = name.to_ascii_lowercase().replace("endof", "end_");
        let mut words = Vec::from_iter(lower.split(|c: char| !c.is_ascii_alphabetic()));
        // Gemma pairs `<|turn>` with `<turn|>`.
        let is_closing = name.starts_with('/')
            || words.contains(&"end")
            || name.ends_with('|') && !name.starts_with('|');
        words.retain(|word| !["", "start", "begin", "end", "of"].contains(word));
        let subject = words.join(" ");

        // HTML has no such names, so `<b>User</b>` has no label.
        let is_special = name.contains(['|', '｜', '_', ':']);
        let label = if is_special && !is_closing { label_at_start_of(rest) } else { "" };
        let effect = effect_of(&words, label, is_closing);
        // Square brackets may as well hold an answer or an index, as in `[RYAN]` or `cells[end]`.
        let is_known = effect != Effect::Nothing || matches!(name, "PAD" | "UNK");
        let is_text = text.starts_with('[') && !is_special && (lower == name || !is_known);
        let length = text.len() - rest.len() + label.len();
        (!is_text && lower.trim_start_matches('/') != "answer").then_some(Self {
            length,
            subject,
            effect,
        })
    }
}

/// The role or the channel that follows a token, as in `<|im_start|>user`, or nothing.
fn label_at_start_of(text: &str) -> &str {
    let (word, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_lowercase).count());
    let labels: [&[&str]; 3] = [&MODEL_ROLES, &OTHER_ROLES, &["thought", "analysis", "final"]];
    let is_alone = rest.is_empty() || rest.starts_with(['\n', '\r', '<']);
    if is_alone && labels.iter().any(|labels| labels.contains(&word)) { word } else { "" }
}

fn effect_of(words: &[&str], label: &str, is_closing: bool) -> Effect {
    let has = |list: &[&str]| words.iter().chain([&label]).any(|word| list.contains(word));
    let closes_turn = || TURNS.contains(words.first().unwrap_or(&""));
    match is_closing {
        false if has(&THINKING) || label == "analysis" => Effect::BeginsThinking,
        false if has(&MODEL_ROLES) || label == "final" => Effect::BeginsModelTurn,
        false if has(&OTHER_ROLES) => Effect::BeginsOtherTurn,
        true if has(&THINKING) || words == ["channel"] => Effect::EndsThinking,
        true if has(&OTHER_ROLES) => Effect::BeginsModelTurn,
        true if has(&MODEL_ROLES) || closes_turn() => Effect::EndsTurn,
        _ if has(&STOPS) => Effect::EndsTurn,
        _ => Effect::Nothing,
    }
}

/// Whether `text` is chat messages, as JSON or as Python prints them.
fn is_messages(text: &str) -> bool {
    let text = text.trim_start();
    let is_list = text.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'));
    let has_key =
        |key: &str| ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{key}{quote}:")));
    (is_list || text.starts_with('{')) && has_key("role") || is_list && has_key("type")
}
