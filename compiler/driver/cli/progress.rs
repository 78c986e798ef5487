//! Messages on standard error, and on a terminal a line that shows what a long build is doing.

use std::io::{IsTerminal, Write, stderr};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use mlirc::Event;

const QUIET_FOR: Duration = Duration::from_secs(2);
const CLEAR_LINE: &str = "\r\x1b[K";

pub fn show_message(event: Event<'_>) {
    if let Event::Message(text) = event {
        _ = stderr().write_all(text.as_bytes());
    }
}

#[derive(Default)]
struct Line {
    stage: String,
    is_drawn: bool,
    is_finished: bool,
}

impl Line {
    fn clear(&mut self) {
        if std::mem::take(&mut self.is_drawn) {
            _ = write!(stderr(), "{CLEAR_LINE}");
        }
    }
}

pub struct Progress(Arc<Mutex<Line>>);

impl Progress {
    pub fn start(may_draw: bool) -> Progress {
        let (line, start) = (Arc::<Mutex<Line>>::default(), Instant::now());
        let shared = line.clone();
        let draw = move || {
            std::thread::sleep(QUIET_FOR);
            for spinner in ['|', '/', '-', '\\'].into_iter().cycle() {
                let Some(mut line) = shared.lock().ok().filter(|line| !line.is_finished) else { return };
                _ = write!(
                    stderr(),
                    "{CLEAR_LINE}{spinner} compiling: {} ({} s)",
                    line.stage,
                    start.elapsed().as_secs()
                );
                line.is_drawn = true;
                drop(line);
                std::thread::sleep(Duration::from_millis(150));
            }
        };
        if may_draw && stderr().is_terminal() {
            std::thread::spawn(draw);
        }
        Progress(line)
    }

    pub fn show(&self, event: Event<'_>) {
        let mut line = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match event {
            Event::Stage(stage) => line.stage = stage.to_owned(),
            Event::Message(text) | Event::Hint(text) => {
                line.clear();
                show_message(Event::Message(text));
            }
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        let mut line = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        line.clear();
        line.is_finished = true;
    }
}
