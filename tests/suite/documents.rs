//! Keeps the examples in the README, the manual and `data/` true.

use crate::common::{ROOT, Sandbox};

/// A `console` block is a command, `? CODE` unless that is 0, and then all that it prints. A line
/// of `...` stands for any lines.
#[test]
fn console_examples_print_what_they_show() {
    let pages = std::fs::read_dir(format!("{ROOT}/docs")).unwrap().map(|page| page.unwrap().path());
    let pages = pages.filter(|page| page.extension().unwrap() == "md");
    let mut examples = 0;
    for page in pages.chain([format!("{ROOT}/README.md").into()]) {
        let page = std::fs::read_to_string(page).unwrap();
        let blocks = page.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ puzzlekey ").skip(1)) {
            let (arguments, shown) = example.split_once('\n').unwrap();
            let failing = shown.strip_prefix("? ").and_then(|rest| rest.split_once('\n'));
            let (code, shown) = failing.unwrap_or(("0", shown));
            let script = format!("cd '{ROOT}' && \"$PUZZLEKEY\" {arguments} 2>&1");
            let printed = Sandbox::new().shell(&script).exits(code.parse().unwrap()).out;
            assert!(
                is_shown_by(
                    &Vec::from_iter(printed.trim_end().lines()),
                    &Vec::from_iter(shown.trim_end().lines())
                ),
                "{arguments} printed:\n{printed}"
            );
            examples += 1;
        }
    }
    assert!(examples >= 8, "{examples}");
}

fn is_shown_by(printed: &[&str], shown: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        ["...", rest @ ..] => {
            (0..=printed.len()).any(|skipped| is_shown_by(&printed[skipped..], rest))
        }
        [line, rest @ ..] => printed.first() == Some(line) && is_shown_by(&printed[1..], rest),
    }
}

#[test]
fn the_short_help_of_each_command_fits_a_small_terminal() {
    let sandbox = Sandbox::new().with_env("COLUMNS", 80);
    for command in ["", "solve", "generate", "verify", "stats", "show", "completions"] {
        let help = sandbox.run(&format!("{command} -h")).exits(0).out;
        assert!((5..=30).contains(&help.lines().count()), "{help}");
        assert!(help.lines().all(|line| line.chars().count() <= 80), "{help}");
    }
}

#[test]
fn first_slips_point_to_what_was_meant() {
    let sandbox = Sandbox::new();
    for args in ["solve 010/111/010", "show 010/111/010", "solve NRYN/ARYA", "solve 05/90"] {
        let board = args.split(' ').nth(1).unwrap();
        sandbox.run(args).exits(2).says(&format!("--board {board}"));
    }
    assert!(!sandbox.run("solve week1/boards.csv").exits(2).err.contains("--board"));
    for name in ["lights-out", "LightsOut", "lights_out"] {
        sandbox.run(&format!("generate {name} --count 1")).exits(2).says("is called 'clock'");
    }
    sandbox.run("solve --puzzle shisen-sho").exits(2).says("is called 'onet'");
}

#[test]
fn the_sample_keys_are_current() {
    for ending in ["csv", "jsonl"] {
        let read = |name: String| std::fs::read_to_string(format!("{ROOT}/data/{name}")).unwrap();
        assert_eq!(
            Sandbox::new().pipe("solve", read(format!("boards.{ending}"))).exits(0).out,
            read(format!("boards.key.{ending}"))
        );
    }
}

#[test]
fn the_first_run_prints_what_the_readme_shows() {
    let read = |name| std::fs::read_to_string(format!("{ROOT}/{name}")).unwrap();
    let readme = read("README.md");
    assert!(readme.contains("solve -q data/boards.csv\n"));
    assert!(readme.contains(&format!("```csv\n{}```", read("data/boards.key.csv"))));
}

/// They run in order in one folder, as they would for a reader who follows the page.
#[test]
fn the_recipes_run_as_they_are_printed() {
    let page = std::fs::read_to_string(format!("{ROOT}/docs/recipes.md")).unwrap();
    let sandbox = Sandbox::new();
    for code in page.split("```").filter_map(|block| block.strip_prefix("sh\n")) {
        sandbox.write("recipe", code);
        sandbox.shell(r#"PATH="$(dirname "$PUZZLEKEY"):$PATH" sh -e recipe"#).exits(0);
    }
    assert_eq!(sandbox.read("questions.jsonl").matches("<answer>").count(), 200);
    assert_eq!(sandbox.read("levels.jsonl").matches("\"hints\":[[").count(), 20);
    assert_eq!(sandbox.read("sheet.html").matches("<article").count(), 12);
    assert_eq!(sandbox.read("answers.html").matches("<article").count(), 12);
}
