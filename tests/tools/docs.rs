//! Keeps the examples in `docs/` true. A fenced block that starts with `$ mlirc opt NAME.mlir` must show what that
//! command prints for the last `mlir` block before it. `MLIRC_BLESS=1` writes the output into the page.

use std::{env, fs};

use crate::Folder;

const FENCE: &str = "```";

/// The page, with what each command prints now.
fn refreshed(page: &str, commands_run: &mut usize) -> String {
    let mut new_page = String::new();
    let mut input = None;
    let mut lines = page.split_inclusive('\n');
    while let Some(line) = lines.next() {
        new_page += line;
        let Some(language) = line.trim_end().strip_prefix(FENCE) else { continue };
        let mut block: String = lines.by_ref().take_while(|line| line.trim_end() != FENCE).collect();
        if block.starts_with("$ mlirc opt ") {
            let prompt = block.lines().next().expect("the block has a line");
            let input: &String = input.as_ref().expect("an mlir block comes before the command");
            block = format!("{prompt}\n{}", output_of(&prompt[2..], input));
            *commands_run += 1;
        } else if language == "mlir" {
            input = Some(block.clone());
        }
        new_page += &format!("{block}{FENCE}\n");
    }
    new_page
}

fn output_of(command: &str, input: &str) -> String {
    let folder = Folder::new();
    let name = command.split_whitespace().find(|word| word.ends_with(".mlir")).expect("the command names its input");
    folder.write(name, input);
    folder.run(&format!("{command} 2>&1"))
}

#[test]
fn pages_show_what_opt_prints() {
    let mut commands_run = 0;
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|extension| extension != "md") {
            continue;
        }
        let page = fs::read_to_string(&path).unwrap();
        if !page.contains("\n$ mlirc opt ") {
            continue;
        }
        let new_page = refreshed(&page, &mut commands_run);
        if env::var_os("MLIRC_BLESS").is_some() {
            fs::write(&path, new_page).unwrap();
        } else {
            assert_eq!(page, new_page, "{} is out of date; run this test with MLIRC_BLESS=1", path.display());
        }
    }
    assert!(commands_run > 0);
}
