//! Keeps the examples in the README, the manual and `data/` true.

use crate::common::{ROOT, Sandbox};

#[test]
fn console_examples_print_what_they_show() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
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
fn the_reward_function_runs_as_it_is_printed() {
    let page = std::fs::read_to_string(format!("{ROOT}/docs/recipes.md")).unwrap();
    let code = page.split("```python").nth(1).unwrap().split("```").next().unwrap();
    let sandbox = Sandbox::new();
    if sandbox.shell("command -v python3").code != 0 {
        return eprintln!("skipped: there is no Python");
    }
    sandbox.write("reward.py", code);
    sandbox.shell(r#"PATH="$(dirname "$PUZZLEKEY"):$PATH" python3 reward.py"#).exits(0);
}
