//! Runs the stories in `tests/stories/`: command lines, and what each must print.

mod coverage;
mod pattern;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tempfile::TempDir;

use crate::process::Process;
use crate::support::{Ran, command, copy_files, in_repository, paths_in};

#[derive(Deserialize)]
struct Story {
    step: Vec<Step>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Step {
    run: String,
    env: BTreeMap<String, String>,
    name: String,
    until: Option<String>,
    input: Vec<String>,
    signal: Option<String>,
    exit: Option<i32>,
    first: Option<Value>,
    among: Vec<Value>,
    last: Option<Value>,
    starts: String,
    writes: Vec<String>,
}

fn read<T: DeserializeOwned>(path: &Path) -> T {
    toml::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

fn in_stories(name: &str) -> PathBuf {
    in_repository("apps/cli/tests/stories").join(name)
}

fn stories() -> impl Iterator<Item = PathBuf> {
    let is_story = |path: &PathBuf| {
        path.extension().is_some_and(|it| it == "toml") && !path.ends_with("shapes.toml")
    };
    paths_in(&in_stories("")).into_iter().filter(is_story)
}

/// One story under way.
struct StoryRun {
    running: BTreeMap<String, Process>,
    /// The fields of each named step's first line, as `{NAME.FIELD}`.
    known: BTreeMap<String, String>,
    shapes: Value,
    folder: TempDir,
}

impl StoryRun {
    fn run(path: &Path) {
        let folder = TempDir::new().unwrap();
        copy_files(&in_stories("data"), folder.path());
        copy_files(&in_repository("replays/corpus"), &folder.path().join("corpus"));
        let (running, known) = Default::default();
        let mut run = Self { running, known, shapes: read(&in_stories("shapes.toml")), folder };
        for step in read::<Story>(path).step {
            println!("{} {} {}", path.file_name().unwrap().display(), step.name, step.run);
            run.take(&step);
        }
        assert!(run.running.is_empty(), "a process was never waited for");
    }

    fn fill(&self, text: &str) -> String {
        self.known.iter().fold(text.to_owned(), |text, (name, value)| text.replace(name, value))
    }

    fn start(&mut self, step: &Step) -> Process {
        let words = shlex::split(&step.run).unwrap();
        let mut command = command(words[1..].iter().map(|word| self.fill(word)));
        command.envs(&step.env);
        let mut process = Process::spawn(self.folder.path(), command);
        if !step.name.is_empty() {
            let line = process.next_line().unwrap_or_default();
            let Ok(Value::Object(first)) = serde_json::from_str(&line) else {
                panic!("it began with no JSON: {:?}", process.finish())
            };
            for (key, value) in first {
                let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                self.known.insert(format!("{{{}.{key}}}", step.name), text);
            }
        }
        process
    }

    fn take(&mut self, step: &Step) {
        let is_new = !self.running.contains_key(&step.name);
        let mut process = self.running.remove(&step.name).unwrap_or_else(|| self.start(step));
        // Starting has read the first line, which may be the awaited one.
        let heard = self.known.get(&format!("{{{}.event}}", step.name)).filter(|_| is_new);
        step.input.iter().for_each(|line| process.type_line(line));
        step.signal.iter().for_each(|name| process.signal(name));
        step.until
            .iter()
            .filter(|event| heard != Some(event))
            .for_each(|event| drop(process.until(event)));
        match step.exit {
            Some(status) => self.judge(step, &process.finish().exits(status)),
            None => drop(self.running.insert(step.name.clone(), process)),
        }
    }

    fn judge(&self, step: &Step, ran: &Ran) {
        assert!(ran.stdout.starts_with(&step.starts), "{}", ran.stdout);
        for name in &step.writes {
            assert!(self.folder.path().join(name).exists(), "there is no {name}");
        }
        let patterns = step.first.iter().chain(&step.among).chain(&step.last);
        let records = if patterns.count() > 0 { ran.records() } else { Vec::new() };
        // A configuration's keys are on the relay's own page.
        if !step.run.contains("--print-config") {
            records.iter().for_each(coverage::check_documented);
        }
        let expect = |pattern: &Value, lines: &[Value]| {
            let pattern = serde_json::from_str(&self.fill(&pattern.to_string())).unwrap();
            let faults =
                lines.iter().map(|line| pattern::check(&pattern, line, &self.shapes).err());
            if let Some(faults) = faults.collect::<Option<BTreeSet<_>>>() {
                panic!("no line fits {pattern}: {faults:#?}\n{:.4000}{}", ran.stdout, ran.stderr);
            }
        };
        step.first.iter().for_each(|it| expect(it, &records[..1]));
        step.among.iter().for_each(|it| expect(it, &records));
        step.last.iter().for_each(|it| expect(it, &records[records.len() - 1..]));
    }
}

#[test]
fn every_story_goes_as_written() {
    let stories: Vec<_> = stories().collect();
    assert!(!stories.is_empty());
    std::thread::scope(|scope| {
        for path in &stories {
            let name = path.file_name().unwrap().display().to_string();
            let thread = std::thread::Builder::new().name(name);
            thread.spawn_scoped(scope, || StoryRun::run(path)).unwrap();
        }
    });
}
