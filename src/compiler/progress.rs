//! The trait through which the compiler reports its progress to a front end.

/// The first stage of a build.
pub const READING_TYPE_FILES: &str = "reading type files";

pub trait Progress: Sync {
    fn begin(&self, _stage: &'static str, _steps: usize) {}

    /// Like [`Progress::begin`], for a stage in which one step can take seconds.
    fn begin_slow(&self, _stage: &'static str, _steps: usize) {}

    fn advance(&self) {}

    /// Says how far the present step has got. `detail` is called only if it will be shown.
    fn note(&self, _detail: &dyn Fn() -> String) {}
}

impl Progress for () {}
