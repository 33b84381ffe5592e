//! Compiling and running a C or C++ program.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use tempfile::TempDir;

/// A program that waits for what never comes is ended after this long.
const LIMIT_SECONDS: &str = "120";

pub fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub enum Linking {
    Shared,
    Static,
}

/// An executable in a folder of its own, where it also runs.
pub struct Program {
    folder: TempDir,
    child: Option<Child>,
}

impl Program {
    pub fn from_text(code: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let source = folder.path().join("program.c");
        fs::write(&source, code).unwrap();
        Self::build(&source, Linking::Shared)
    }

    pub fn build(source: &Path, linking: Linking) -> Self {
        let folder = tempfile::tempdir().unwrap();
        // Cargo puts the libraries beside this test's own executable.
        let libraries = env::current_exe().unwrap().parent().unwrap().to_owned();
        let is_c = source.extension().is_some_and(|extension| extension == "c");
        let mut compiler = Command::new(if is_c { "cc" } else { "c++" });
        compiler.arg(if is_c { "-std=c99" } else { "-std=c++11" });
        compiler.args(["-Wall", "-Wextra", "-Wpedantic", "-Werror"]);
        compiler.arg("-I").arg(in_crate("include")).arg("-I").arg(in_crate("tests/c/programs"));
        compiler.arg(source).arg("-o").arg(folder.path().join("program"));
        match linking {
            Linking::Shared => compiler.arg(libraries.join("libtercio_c.so")),
            Linking::Static => {
                compiler.arg(libraries.join("libtercio_c.a")).args(["-lpthread", "-ldl", "-lm"])
            }
        };
        let output = compiler.output().expect("these tests need `cc` and `c++`");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Self { folder, child: None }
    }

    pub fn file(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn start(mut self, arguments: &[&str]) -> Self {
        let mut command = Command::new("timeout");
        command.arg(LIMIT_SECONDS);
        if env::var_os("TERCIO_VALGRIND").is_some() {
            command.args(["valgrind", "--quiet", "--error-exitcode=99", "--fair-sched=yes"]);
            command.args(["--leak-check=full", "--show-leak-kinds=definite,indirect,possible"]);
            command.arg("--errors-for-leak-kinds=definite,indirect,possible");
            command.arg(format!("--suppressions={}", in_crate("valgrind.supp").display()));
        }
        command.arg("./program").args(arguments).current_dir(self.folder.path());
        command.env("TERCIO_HOME", self.file("home"));
        command.stdout(File::create(self.file("stdout")).unwrap());
        command.stderr(File::create(self.file("stderr")).unwrap());
        self.child = Some(command.spawn().unwrap());
        self
    }

    /// Panics if the program has ended badly.
    pub fn check(&mut self) {
        if let Some(status) = self.child.as_mut().unwrap().try_wait().unwrap() {
            let errors = fs::read_to_string(self.file("stderr")).unwrap();
            // A failed check comes first. What valgrind lists after it is only a consequence.
            assert!(status.success() && errors.is_empty(), "{status}\n{errors:.4000}");
        }
    }

    /// Waits for it to succeed, and returns what it printed.
    pub fn finish(&mut self) -> String {
        self.child.as_mut().unwrap().wait().unwrap();
        self.check();
        fs::read_to_string(self.file("stdout")).unwrap()
    }
}
