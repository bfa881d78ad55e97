//! Stops panics at the boundary, where they would abort the process.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{Error, ErrorKind, Result};

/// Runs `work`, and turns a panic into an error of this kind.
pub fn guard<T>(kind: ErrorKind, work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let cause = (payload.downcast_ref::<String>().map(String::as_str))
            .or_else(|| payload.downcast_ref::<&str>().copied())
            .unwrap_or("no message");
        let message = format!("the plugin panicked: {cause}");
        Error { kind, message }
    })
}

/// An instance that is thrown away when it panics, since its state is then unknown, and made anew
/// for the next call.
pub struct Guarded<T> {
    instance: Option<T>,
    create: Box<dyn Fn() -> Result<T> + Send>,
}

impl<T> Guarded<T> {
    pub fn new(create: impl Fn() -> Result<T> + Send + 'static) -> Result<Self> {
        let mut guarded = Self {
            instance: None,
            create: Box::new(create),
        };
        guarded.instance()?;
        Ok(guarded)
    }

    pub fn call<R>(&mut self, method: impl FnOnce(&mut T) -> R) -> Result<R> {
        let instance = self.instance()?;
        guard(ErrorKind::DropPath, || method(instance)).inspect_err(|_| self.discard())
    }

    fn instance(&mut self) -> Result<&mut T> {
        match &mut self.instance {
            Some(instance) => Ok(instance),
            empty => Ok(empty.insert(guard(ErrorKind::StopRun, &self.create)??)),
        }
    }

    fn discard(&mut self) {
        // The panic hook has reported a panic in a destructor, and no result depends on it.
        let _ = guard(ErrorKind::DropPath, || drop(self.instance.take()));
    }
}

impl<T> Drop for Guarded<T> {
    fn drop(&mut self) {
        self.discard();
    }
}
