//! The language, and the limits that hold a hostile script.

use tercio_script::{Fault, Host, Program, Value, Variables};

#[derive(Clone, Default)]
struct Bare(Variables);

impl Host for Bare {
    fn call(&mut self, _: usize, _: &[Value], _: &mut u32) -> Result<Value, String> {
        Ok(Value::Unit(7))
    }

    fn field(&self, _: &Value, name: &str) -> Result<Value, String> {
        Ok(name.into())
    }

    fn set_field(&mut self, _: &Value, name: &str, _: &Value) -> Result<(), String> {
        Err(format!("`{name}` cannot be set"))
    }

    fn variables(&self) -> &Variables {
        &self.0
    }

    fn variables_mut(&mut self) -> &mut Variables {
        &mut self.0
    }

    fn is_cancelled(&self) -> bool {
        false
    }
}

fn compile(source: &str) -> Result<Program, Fault> {
    Program::compile(source, vec![("hero", 0)])
}

/// What the first function gives, and its work.
fn call(program: &Program, host: &mut Bare) -> Result<(String, u32), Fault> {
    let mut work = 0;
    let value = program.call(host, &program.definitions()[0], &[], &mut work)?;
    Ok((value.to_text(), work))
}

fn run(source: &str) -> Result<String, Fault> {
    Ok(call(&compile(source)?, &mut Bare::default())?.0)
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (body, expected) in cases {
        assert_eq!(run(&format!("fn main() {{ {body} }}")).as_deref(), Ok(*expected), "{body}");
    }
}

#[track_caller]
fn check_faults(cases: &[(&str, &str)]) {
    for (body, cause) in cases {
        let fault = run(&format!("fn main() {{\n{body}\n}}\nfn same(x) {{ x }}")).expect_err(body);
        assert!(fault.line == 2 && fault.cause.contains(cause), "{body}: {fault:?}");
    }
}

#[test]
fn decimals_are_fixed_point_and_mix_with_whole_numbers() {
    check(&[
        (
            "[1.5 + 1, 7 / 2, 7 / 2.0, -0.25 * 3, 1.0 / 3, 5.5 % 2]",
            "[2.5, 3, 3.5, -0.75, 0.3333, 1.5]",
        ),
        ("[100_000 * 0.25, 2.5.round(), (-2.5).floor(), 2.1.ceiling()]", "[25000.0, 3, -3, 3]"),
        (
            "[1 == 1.0, 0.5 < 1, max(2, 2.5), abs(-3), sqrt(16), sin(90)]",
            "[true, true, 2.5, 3, 4.0, 1.0]",
        ),
        ("let x = 1; x += 0.5; x *= 2; [x, type_of(x), 0xff]", r#"[3.0, "decimal", 255]"#),
        ("let p = point(1, 2) * 2 + point(0.5, 0); p.y += 1; [p, p.x]", "[(2.5, 5.0), 2.5]"),
    ]);
}

#[test]
fn arrays_and_maps_are_values() {
    check(&[
        ("let a = [1, [2]]; let b = a; b[1].push(3); b[0] += 1; [a, b]", "[[1, [2]], [2, [2, 3]]]"),
        (
            "let a = [3, 1]; a += 2; a.sort(); a.insert(0, 9); [a.pop(), a[-1], a.len, a]",
            "[3, 2, 3, [9, 1, 2]]",
        ),
        (
            "let m = #{ a: #{ b: 1 } }; m.a.b += 1; m[hero()] = 5; m",
            r#"#{"a": #{"b": 2}, unit 7: 5}"#,
        ),
        (
            r#"let m = #{ a: 1 }; ["a" in m, m.b ?? 4, m.b?.c, 2 in [1, 2], 3 in 0..3]"#,
            "[true, 4, (), true, false]",
        ),
        ("let n = 0; for (x, i) in [5, 6] { n += x * i } for i in 1..=3 { n += i } n", "12"),
        ("if true { } [1, 2]", "[1, 2]"),
        ("let n = 2; [3, 1, 2].filter(|x| x >= n).sorted_by(|x| x).map(|x| [x])", "[[2], [3]]"),
        (r#"switch "b" { "a" | "b" => [1], _ => [2] }"#, "[1]"),
        ("hero().health", "health"),
    ]);
}

#[test]
fn text_and_comments_are_left_as_they_are() {
    check(&[
        (r#""1.5 [a] \" state" /* [ /* ` */ " */ + 1.5"#, r#"1.5 [a] " state1.5"#),
        (
            "let m = #{ a: [0.5] }; `${m.a} and ${ `${ #{ b: 1 }.b }` }.x \\${y}`",
            "[0.5] and 1.x ${y}",
        ),
        (r#"" -gold 50 ".split()[1].parse_int() + 1"#, "51"),
    ]);
}

#[test]
fn state_and_constants_are_seen_by_every_function_and_closure() {
    let source = "const STEP = 2; const ALL = [STEP, STEP * 2];
        fn main() { state.seen = []; note(); state.seen.filter(|it| it > STEP && state.seen.len == 2) }
        fn note() { for it in global::ALL { state.seen.push(it); } }";
    assert_eq!(run(source).unwrap(), "[4]");
}

#[test]
fn a_closure_can_read_the_variable_that_its_chain_starts_with() {
    check(&[
        ("let m = #{ a: 1, b: 2 }; m.keys().filter(|k| m[k] > 1)", r#"["b"]"#),
        ("let a = [[1, 2]]; a[0].map(|x| x * a.len())", "[1, 2]"),
        (
            "let a = [[1], [2]]; a.pop().map(|x| x); a[0] = [5].map(|x| x); for x in [7].map(|x| x) { a.push(x); } a",
            "[[5], 7]",
        ),
    ]);
}

#[test]
fn a_mistake_names_its_line_and_its_cause() {
    check_faults(&[
        ("let x = ;", "unexpected"),
        ("lives += 1;", "there is no variable `lives`"),
        ("true and false", "write `&&`"),
        ("!state.is_over", "cannot negate (); is something unset?"),
        ("state.lives += 1;", "cannot add () and a whole number"),
        ("[1][3]", "no index 3 in an array of 1"),
        ("state.nobody.health", "this is ()"),
        ("state.lifes <= 0", "cannot compare () with a whole number; is something unset?"),
        ("[].length", "`len()`"),
        ("let a = []; push(a, 1);", "after a dot"),
        (r#""abc"[0]"#, "no entries"),
        (r#"let s = "abc"; s[0..4294967297]"#, "a range"),
        (r#"let s = "abc"; s -= "a";"#, "cannot subtract"),
        (r#""abc" - "a""#, "cannot subtract"),
        ("1 / 0", "division by zero"),
        ("1.5 / 0", "division by zero"),
        ("30000.0 * 2", "beyond 32,767"),
        ("1e9", "neither a whole number nor a decimal"),
        ("let it = hero(); it.level = 2;", "`level` cannot be set"),
        ("for x in #{} {}", "a map's `keys()`"),
        ("throw `at ${1.5}`;", "at 1.5"),
    ]);
    assert!(
        run("const A = []; fn main() { A.push(1); }").unwrap_err().cause.contains("cannot change")
    );
    assert!(compile("let lives = 3;").err().unwrap().cause.contains("state.lives"));
    assert!(compile("const A = hero();").err().unwrap().cause.contains("not there yet"));
}

#[test]
fn nothing_reaches_a_file_or_a_clock_or_outlasts_a_fault() {
    check_faults(&[
        (r#"import "secrets" as it;"#, "cannot use `import`"),
        (r#"eval("1")"#, "cannot use `eval`"),
        ("try { loop {} } catch {}", "cannot use `try`"),
        ("timestamp()", "not found"),
        ("sleep(9)", "not found"),
        ("let f = || 1;", "a closure can be given only to"),
        ("same(|| 1)", "a closure can be given only to"),
        ("if true {} || 1", "a closure can be given only to"),
    ]);
}

#[test]
fn whatever_grows_without_end_meets_a_limit() {
    check_faults(&[
        ("loop {}", "too much work"),
        (r#"let s = "x"; loop { s += s; }"#, "more than 4096 bytes"),
        (r#"let s = "x"; loop { s = `${s}${s}`; }"#, "more than 4096 bytes"),
        ("let a = [1]; loop { a += a; }", "more than 100000 values"),
        ("let a = [1]; loop { a = [a]; }", "nest more than 12"),
        ("let a = [1]; loop { a[0] = a; }", "nest more than 12"),
        ("let m = #{}; loop { m = #{ a: m, b: m, c: m, d: m }; }", "more than 100000 values"),
        ("let m = #{}; let i = 0; loop { m[i] = i; i += 1; }", "too much work"),
        ("let a = range(0, 50000, 1); loop { let b = a; b[0] = 1; }", "too much work"),
        ("let a = range(0, 50000, 1); loop { a == a; }", "too much work"),
        ("let a = range(0, 50000, 1); for i in 0..9 { state[`v${i}`] = a; }", "values in all"),
        (
            r#"let s = "x"; for i in 0..12 { s += s; } range(0, 9000, 1).map(|x| s);"#,
            "too much work",
        ),
        (
            &format!("loop {{ switch 1 {{ {}1 if false => 0, _ => 0 }} }}", "1|".repeat(50_000)),
            "too much work",
        ),
        (&"let a = 1;".repeat(2000), "more than 1024 names"),
        ("range(0, 1, 0)", "more than 100000 values"),
        (&"(".repeat(9999), "levels deep"),
    ]);
    let fault = run("fn main() { again() }\nfn again() { again() }").unwrap_err();
    assert!(fault.line == 2 && fault.cause.contains("calls nest more than 16"), "{fault:?}");
    assert!(compile("const A = loop {};").err().unwrap().cause.contains("too much work"));
}

#[test]
fn a_large_array_is_built_at_a_steady_price() {
    check(&[("let a = []; for i in 0..30000 { a.push(i); } a.len()", "30000")]);
}

#[test]
fn the_deepest_script_fits_a_small_stack() {
    let shapes = [
        ("-(", ")"),
        ("same(", ")"),
        ("[", "]"),
        ("[0][", "]"),
        ("1 + (", ")"),
        ("if true { ", " }"),
        ("[1].map(|x| ", ")"),
    ];
    for (open, close) in shapes {
        let source = |depth| {
            let (open, close) = (open.repeat(depth), close.repeat(depth));
            format!("fn main() {{ {open} main() {close} }} fn same(x) {{ x }}")
        };
        let deepest = move || {
            let depth = (1..99).take_while(|&it| compile(&source(it)).is_ok()).last().unwrap();
            (depth, run(&source(depth)).unwrap_err())
        };
        let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(deepest).unwrap();
        let (depth, fault) = thread.join().unwrap();
        assert!(depth >= 6 && fault.cause.contains("calls nest"), "{open}: {depth}, {fault:?}");
    }
}

#[test]
fn a_clone_of_the_state_changes_no_count_of_work() {
    let program = compile(
        "fn main() { let a = state.a ?? range(0, 999, 1); state.a = (); a.push(1); state.a = a; }",
    );
    let (program, mut alone) = (program.unwrap(), Bare::default());
    call(&program, &mut alone).unwrap();
    let mut decoded = Bare(tercio_core::decode(&tercio_core::encode(&alone.0)).unwrap());
    let _kept = alone.clone();
    assert_eq!(call(&program, &mut alone), call(&program, &mut decoded));
}
