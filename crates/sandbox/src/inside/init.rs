//! Process 1 of a sandbox: sets it up, then serves the supervisor until that hangs up.
//!
//! Programs run as the same user, but cannot touch it. The kernel drops their signals to process 1, and
//! it is not dumpable, which closes its memory and descriptors and hides it in `/proc`.

use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::process::{DumpableBehavior, Gid, Signal, Uid};
use rustix::thread::{CapabilitySet, CapabilitySets, UnshareFlags};
use seccompiler::BpfProgramRef;

use super::children::Children;
use super::programs::{Programs, Slots};
use super::root::Sources;
use super::{filter, folders, network};
use crate::error::{Result, Step};
use crate::identity::RUNNER;
use crate::wire::{Channel, Request, Setup};

pub fn run(channel: Channel, children: &Children, slots: Slots, inner_filter: BpfProgramRef) -> Result<()> {
    let (setup, descriptors) = channel.receive()?;
    let mut programs = match set_up(&setup, descriptors, slots, inner_filter) {
        Ok(programs) => programs,
        Err(error) => return channel.answer::<()>(Err(error)),
    };
    channel.answer(Ok(((), Vec::new())))?;
    loop {
        if children.sleep(&channel)? {
            serve(&channel, &mut programs)?;
        }
        programs.report_exits(false);
    }
}

fn serve(channel: &Channel, programs: &mut Programs) -> Result<()> {
    let (request, descriptors) = channel.receive()?;
    match request {
        Request::Spawn(program) => {
            channel.answer(programs.spawn(&program, descriptors).map(|pid| (pid, Vec::new())))
        }
        Request::Kill(group) => {
            programs.kill(group);
            channel.answer(Ok(((), Vec::new())))
        }
        Request::Create { folder, clear, files } => {
            channel.answer(folders::create(&folder, clear, &files).map(|files| ((), files)))
        }
        Request::Settle(paths) => {
            paths.iter().for_each(|path| folders::await_writers(Path::new(path)));
            channel.answer(Ok(((), Vec::new())))
        }
        Request::Open(path) => channel.answer(Ok(((), Vec::from_iter(folders::open(Path::new(&path)))))),
        Request::Network => channel.answer(network::open_gateway().map(|sockets| ((), sockets))),
        Request::List(folder) => channel.answer(folders::list(&folder).map(|names| (names, Vec::new()))),
    }
}

fn set_up(
    setup: &Setup,
    mut descriptors: Vec<OwnedFd>,
    slots: Slots,
    inner_filter: BpfProgramRef,
) -> Result<Programs> {
    for tasks in descriptors.drain(..setup.cgroups_to_join) {
        rustix::io::write(tasks, b"0").step("join a cgroup")?;
    }
    let namespaces = UnshareFlags::NEWNS
        | UnshareFlags::NEWNET
        | UnshareFlags::NEWIPC
        | UnshareFlags::NEWUTS
        | UnshareFlags::NEWCGROUP;
    // SAFETY: only unsharing the descriptor table can break another thread, and that is not asked for.
    unsafe { rustix::thread::unshare_unsafe(namespaces) }.step("make namespaces")?;
    rustix::system::sethostname(b"sandbox").step("set the host name")?;
    let _ = rustix::thread::set_name(c"selloi-init");
    let programs = Programs::new(slots)?;
    network::raise_loopback()?;

    // Still the supervisor's user, who can reach the folders to mount.
    let sources = Sources::open(&setup.spec, descriptors)?;
    become_runner(setup.drop_groups)?;
    sources.enter(&setup.spec, setup.copy_overlays)?;

    // What stays is for clearing folders that a program has made unreadable, and for opening the gateway.
    // It counts only in the sandbox's own namespaces, and no program keeps it across exec.
    let kept = CapabilitySet::DAC_OVERRIDE | CapabilitySet::NET_ADMIN | CapabilitySet::NET_BIND_SERVICE;
    let sets = CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
    rustix::thread::set_capabilities(None, sets).step("drop capabilities")?;
    rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)
        .step("close the init to programs")?;
    // After the change of user, which resets it.
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))
        .step("tie the init to the launcher")?;
    filter::install(inner_filter)?;
    Ok(programs)
}

fn become_runner(drop_groups: bool) -> Result<()> {
    let (user, group) = (Uid::from_raw(RUNNER), Gid::from_raw(RUNNER));
    if drop_groups {
        rustix::thread::set_thread_groups(&[]).step("drop supplementary groups")?;
    }
    rustix::thread::set_thread_res_gid(group, group, group).step("change group")?;
    rustix::thread::set_thread_res_uid(user, user, user).step("change user")
}
