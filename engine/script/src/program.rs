//! Compiles a script, and calls its functions.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use rhai::{AST, CallFnOptions, Dynamic, Engine, Scope};

use crate::fault::Fault;
use crate::host::{Host, Signature};
use crate::library::{FUNCTIONS, MUTATORS, VISITORS};
use crate::limits::MAX_SOURCE_BYTES;
use crate::rewrite::{Call, Definition, Rewritten, rewrite};
use crate::value::Value;
use crate::{interpreter, work};

/// A script whose syntax is sound, and the values of its constants. A clone shares it.
#[derive(Clone)]
pub struct Program(Arc<Source>);

struct Source {
    rewritten: Rewritten,
    signatures: Vec<Signature>,
    constants: BTreeMap<String, Value>,
}

/// A program that is ready to run. Rhai's types stay on the thread that made them.
struct Compiled {
    engine: Engine,
    ast: AST,
}

thread_local! {
    /// The programs that this thread has run.
    static COMPILED: RefCell<Vec<(Weak<Source>, Rc<Compiled>)>> = const { RefCell::new(Vec::new()) };
}

impl Program {
    /// Reads a script for a host with these functions, and works out its constants.
    pub fn compile(text: &str, signatures: Vec<Signature>) -> Result<Self, Fault> {
        if text.len() > MAX_SOURCE_BYTES {
            let cause = format!("the script has more than {MAX_SOURCE_BYTES} bytes");
            return Err(Fault::new(1, cause));
        }
        let mut source =
            Source { rewritten: rewrite(text)?, signatures, constants: BTreeMap::new() };
        let (Compiled { engine, ast }, mut scope) = (source.compile()?, Scope::new());
        work::counting(&mut 0, || engine.run_ast_with_scope(&mut scope, &ast))
            .map_err(|error| Fault::of_run(*error, 1))?;
        for (name, _, value) in scope.iter() {
            let fault = |cause| Fault::new(1, format!("in the constant `{name}`: {cause}"));
            source.constants.insert(name.into(), value.try_into().map_err(fault)?);
        }
        Ok(Self(Arc::new(source)))
    }

    /// The value of a constant at the top of the file.
    pub fn constant(&self, name: &str) -> Option<&Value> {
        self.0.constants.get(name)
    }

    /// The functions that it defines, in its own order.
    pub fn definitions(&self) -> &[Definition] {
        &self.0.rewritten.definitions
    }

    /// The calls that it makes, in its own order.
    pub fn calls(&self) -> &[Call] {
        &self.0.rewritten.calls
    }

    /// The functions that it can call without defining them.
    pub fn given_functions(&self) -> impl Iterator<Item = Signature> {
        let functions = FUNCTIONS.iter().map(|it| (it.0, it.1)).chain([("type_of", 1)]);
        let mutators = MUTATORS.iter().map(|it| (it.0, it.1 + 1));
        let visitors = VISITORS.iter().map(|it| (it.0, 2));
        functions.chain(mutators).chain(visitors).chain(self.0.signatures.iter().copied())
    }

    /// Runs one of its functions with as many of these arguments as that has parameters. It adds
    /// to `work`, and fails once that is beyond [the limit](crate::limits::MAX_WORK).
    pub fn call(
        &self,
        host: &mut dyn Host,
        function: &Definition,
        arguments: &[Value],
        work: &mut u32,
    ) -> Result<Value, Fault> {
        let Compiled { engine, ast } = &*self.compiled()?;
        let arguments = arguments.iter().cloned().chain(std::iter::repeat(Value::Nothing));
        let arguments: Vec<_> =
            arguments.take(function.parameters).map(Value::into_dynamic).collect();
        let call = || {
            let (options, scope) = (CallFnOptions::new().eval_ast(false), &mut Scope::new());
            engine.call_fn_with_options::<Dynamic>(options, scope, ast, &function.name, arguments)
        };
        let result = work::counting(work, || interpreter::with_host(host, call));
        let result = result.map_err(|error| Fault::of_run(*error, function.line))?;
        Ok(result.try_into().unwrap_or_default())
    }

    fn compiled(&self) -> Result<Rc<Compiled>, Fault> {
        COMPILED.with_borrow_mut(|all| {
            if let Some((_, known)) = all.iter().find(|it| it.0.as_ptr() == Arc::as_ptr(&self.0)) {
                return Ok(known.clone());
            }
            let compiled = Rc::new(self.0.compile()?);
            all.retain(|(source, _)| source.strong_count() > 0);
            all.push((Arc::downgrade(&self.0), compiled.clone()));
            Ok(compiled)
        })
    }
}

impl Source {
    fn compile(&self) -> Result<Compiled, Fault> {
        let engine = interpreter::new(&self.signatures, self.constants.clone());
        let ast = engine
            .compile(&self.rewritten.text)
            .map_err(|it| Fault::of_syntax(it, &self.rewritten.definitions))?;
        Ok(Compiled { engine, ast })
    }
}
