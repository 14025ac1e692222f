//! Two seccomp filters, which both apply to every program.
//!
//! The outer one is the long list of allowed calls. The launcher installs it once and every sandbox
//! inherits it, which saves the kernel compiling it each time. The inner one is short, and takes away
//! what only setting up needs. A call of another architecture kills the process; x32 calls have numbers
//! of their own, which are not on the list.

use std::collections::BTreeMap;

use seccompiler::SeccompCmpArgLen::{Dword, Qword};
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, BpfProgramRef, SeccompAction, SeccompCondition, SeccompFilter, SeccompRule,
};

use super::calls::{OLDER, ORDINARY, SETRLIMIT, SETTING_UP};
use crate::error::{Error, Result};

type Rules = BTreeMap<i64, Vec<SeccompRule>>;

const REFUSE: SeccompAction = SeccompAction::Errno(libc::ENOSYS as u32);

/// Returns the inner filter, for inits to install.
pub fn install_outer() -> Result<BpfProgramRef<'static>> {
    let compile = || {
        Ok((
            program(allowed()?, REFUSE, SeccompAction::Allow)?,
            program(withdrawn()?, SeccompAction::Allow, REFUSE)?,
        ))
    };
    let (outer, inner) = compile().map_err(|error: BackendError| failed(error))?;
    install(&outer)?;
    Ok(inner.leak())
}

/// Also sets `no_new_privs`, so that no set-user-id or capability bit has any effect.
pub fn install(filter: BpfProgramRef) -> Result<()> {
    seccompiler::apply_filter(filter).map_err(failed)
}

fn allowed() -> Result<Rules, BackendError> {
    let mut rules: Rules =
        [ORDINARY, OLDER, SETTING_UP].concat().into_iter().map(|call| (call, Vec::new())).collect();
    // Not vsock, which is not namespaced, nor the rare protocols where most kernel bugs are.
    let mut sockets = vec![(libc::AF_UNIX, 0), (libc::AF_NETLINK, libc::NETLINK_ROUTE)];
    for family in [libc::AF_INET, libc::AF_INET6] {
        sockets.extend([0, libc::IPPROTO_TCP, libc::IPPROTO_UDP].map(|protocol| (family, protocol)));
    }
    let rule = |&(family, protocol)| SeccompRule::new(vec![equals(0, family)?, equals(2, protocol)?]);
    rules.insert(libc::SYS_socket, sockets.iter().map(rule).collect::<Result<_, _>>()?);
    rules.insert(libc::SYS_socketpair, vec![rule(&(libc::AF_UNIX, 0))?]);
    Ok(rules)
}

fn withdrawn() -> Result<Rules, BackendError> {
    let mut rules: Rules = SETTING_UP.iter().map(|&call| (call, Vec::new())).collect();
    // Every other namespace needs a capability, which only a new user namespace would give.
    let new_user = libc::CLONE_NEWUSER as u64;
    let makes_user_namespace = SeccompCondition::new(0, Dword, MaskedEq(new_user), new_user)?;
    rules.insert(libc::SYS_clone, vec![SeccompRule::new(vec![makes_user_namespace])?]);
    // Lowering the core limit from 1 to 0 would let a crash start the host's core handler.
    let core = libc::RLIMIT_CORE as i32;
    let sets_a_limit = SeccompCondition::new(2, Qword, Ne, 0)?;
    rules.insert(SETRLIMIT, vec![SeccompRule::new(vec![equals(0, core)?])?]);
    let changes = |what| SeccompRule::new(vec![what, sets_a_limit.clone()]);
    // The init's limits could otherwise be lowered until it fails, which would look like our error.
    rules.insert(libc::SYS_prlimit64, vec![changes(equals(1, core)?)?, changes(equals(0, 1)?)?]);
    Ok(rules)
}

fn equals(argument: u8, value: i32) -> Result<SeccompCondition, BackendError> {
    SeccompCondition::new(argument, Dword, Eq, value as u64)
}

fn program(
    rules: Rules,
    otherwise: SeccompAction,
    on_match: SeccompAction,
) -> Result<BpfProgram, BackendError> {
    SeccompFilter::new(rules, otherwise, on_match, std::env::consts::ARCH.try_into()?)?.try_into()
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::Unsupported {
        problem: format!("a seccomp filter cannot be installed ({error})"),
        fix: "Use a kernel built with CONFIG_SECCOMP_FILTER, as those of all large distributions are.".into(),
    }
}
