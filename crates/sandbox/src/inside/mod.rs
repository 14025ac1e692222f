//! The code that runs in the launcher and in inits. Both have one thread, always.

mod calls;
mod children;
mod filter;
mod folders;
mod init;
mod launcher;
pub mod mounts;
mod network;
mod programs;
mod root;

use std::ffi::{CStr, c_char, c_int};

pub use root::SYSTEM;

pub const LAUNCHER_NAME: &str = "selloi-launcher";

/// Runs before `main` in every executable that links this crate, tests included, so that any of them
/// can serve as its own launcher.
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn(c_int, *const *const c_char) = become_launcher_if_asked;

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
compile_error!("the sandbox needs Linux, and glibc to pass the arguments to functions in .init_array");

extern "C" fn become_launcher_if_asked(count: c_int, arguments: *const *const c_char) {
    // SAFETY: glibc passes main's own argc and argv, so with a count of 1 the first is a C string.
    if count == 1 && unsafe { CStr::from_ptr(*arguments) }.to_bytes() == LAUNCHER_NAME.as_bytes() {
        exit(launcher::run());
    }
}

fn exit(outcome: crate::Result<()>) -> ! {
    // SAFETY: no precondition. Unlike `exit`, it runs no handlers of a program whose main never ran.
    unsafe { libc::_exit(outcome.is_err().into()) }
}
