//! The system calls that a sandbox may make. All others fail with `ENOSYS`, as on an older kernel.
//!
//! Left out on purpose, among others: `ptrace` and `process_vm_*` (other processes' memory), the keyrings
//! (not namespaced), `io_uring` (works past this filter), `bpf`, `perf_event_open` and `userfaultfd`
//! (kernel attack surface), `sync` and `syslog` (the host's), `setns` and `open_by_handle_at` (ways out).

use libc::*;

#[rustfmt::skip]
pub const ORDINARY: &[c_long] = &[
    // Descriptors.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_sendfile, SYS_splice, SYS_tee, SYS_copy_file_range, SYS_close,
    SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_fcntl, SYS_ioctl, SYS_flock, SYS_fsync,
    SYS_fdatasync, SYS_fadvise64, SYS_readahead, SYS_fallocate, SYS_truncate,
    SYS_ftruncate,
    // Files. The mount namespace decides which.
    SYS_openat, SYS_openat2, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat,
    SYS_faccessat2, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_mknodat,
    SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_readlinkat, SYS_fchmod,
    SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_umask, SYS_utimensat, SYS_getxattr, SYS_lgetxattr,
    SYS_fgetxattr, SYS_listxattr, SYS_llistxattr, SYS_flistxattr,
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mlock, SYS_munlock,
    SYS_membarrier, SYS_memfd_create, SYS_get_mempolicy, SYS_pkey_alloc, SYS_pkey_free, SYS_pkey_mprotect,
    SYS_mincore,
    // Processes and threads.
    SYS_clone, SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_kill,
    SYS_tkill, SYS_tgkill, SYS_pidfd_open, SYS_pidfd_send_signal, SYS_getpid, SYS_getppid, SYS_gettid,
    SYS_getpgid, SYS_setpgid, SYS_getsid, SYS_setsid, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq,
    SYS_futex, SYS_prctl, SYS_personality, SYS_seccomp,
    // Identity and limits.
    SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups,
    SYS_setuid, SYS_setgid, SYS_setreuid, SYS_setregid, SYS_setresuid, SYS_setresgid, SYS_capget,
    SYS_capset, SYS_prlimit64, SYS_getrusage, SYS_times, SYS_uname,
    SYS_sysinfo, SYS_getrandom, SYS_getcpu,
    // Scheduling, within the cgroup's share.
    SYS_getpriority, SYS_setpriority, SYS_sched_yield, SYS_sched_getaffinity, SYS_sched_setaffinity,
    SYS_sched_getparam, SYS_sched_setparam, SYS_sched_getscheduler, SYS_sched_setscheduler,
    SYS_sched_getattr, SYS_sched_get_priority_max, SYS_sched_get_priority_min, SYS_sched_rr_get_interval,
    // Signals.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo, SYS_sigaltstack, SYS_signalfd4,
    SYS_restart_syscall,
    // Time.
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_delete, SYS_timer_settime, SYS_timer_gettime,
    SYS_timer_getoverrun, SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime,
    // Waiting.
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    SYS_eventfd2, SYS_inotify_init1, SYS_inotify_add_watch, SYS_inotify_rm_watch,
    // Sockets, within the network namespace.
    SYS_bind, SYS_listen, SYS_accept, SYS_accept4, SYS_connect, SYS_shutdown, SYS_getsockname,
    SYS_getpeername, SYS_getsockopt, SYS_setsockopt, SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg,
    SYS_sendmmsg, SYS_recvmmsg,
    // System V IPC, within its namespace.
    SYS_shmget, SYS_shmat, SYS_shmdt, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl,
    SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl,
];

/// Older forms of the same, of which newer architectures have few.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
pub const OLDER: &[c_long] = &[
    SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_getdents, SYS_mkdir, SYS_rmdir, SYS_mknod,
    SYS_unlink, SYS_rename, SYS_link, SYS_symlink, SYS_readlink, SYS_chmod, SYS_chown, SYS_lchown,
    SYS_utime, SYS_utimes, SYS_futimesat, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create,
    SYS_epoll_wait, SYS_eventfd, SYS_signalfd, SYS_inotify_init, SYS_fork, SYS_vfork, SYS_getpgrp,
    SYS_alarm, SYS_pause, SYS_time, SYS_arch_prctl,
    SYS_renameat, SYS_sync_file_range, SYS_getrlimit, SETRLIMIT,
];
#[cfg(target_arch = "x86_64")]
pub const SETRLIMIT: c_long = SYS_setrlimit;

/// `renameat`, `sync_file_range`, `getrlimit` and `setrlimit`, which the libc crate does not name here.
#[cfg(target_arch = "aarch64")]
pub const OLDER: &[c_long] = &[38, 84, 163, SETRLIMIT];
#[cfg(target_arch = "aarch64")]
pub const SETRLIMIT: c_long = 164;

/// Allowed only until an init has set its sandbox up. `clone3` hides its flags from the filter; C
/// libraries fall back to `clone`.
#[rustfmt::skip]
pub const SETTING_UP: &[c_long] = &[
    SYS_clone3, SYS_unshare, SYS_mount, SYS_umount2, SYS_open_tree, SYS_move_mount, SYS_mount_setattr,
    SYS_pivot_root, SYS_sethostname, SYS_setgroups,
];
