//! `selloi serve`: the pages, the API and a worker, in one process.

use std::net::SocketAddr;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;
use selloi_store::QueueLimits;
use selloi_worker::{Served, Source, TryOuts};
use tokio::net::TcpSocket;
use tokio::task::JoinSet;

use crate::node::{self, Backend, Data, DataArgs, JudgingArgs, LogArgs, Signals};

/// Room for a whole lecture hall to connect in the same instant.
const BACKLOG: u32 = 4096;

/// Serve the pages and the API, and judge what is handed in
#[derive(clap::Args)]
pub struct Args {
    /// Folders or git URLs, each served as a course for everyone [default: the example course]
    #[arg(value_name = "REPOSITORY")]
    repositories: Vec<String>,
    /// Serve no example course when no repository is named
    #[arg(long, env = "SELLOI_NO_EXAMPLE")]
    no_example: bool,
    /// The address to listen on
    #[arg(long, env = "SELLOI_LISTEN", value_name = "ADDRESS", default_value = "127.0.0.1:3000")]
    listen: String,
    /// Leave the queue to `selloi worker` processes
    #[arg(long, env = "SELLOI_WEB_ONLY", requires = "database")]
    web_only: bool,
    /// How many hand-ins one user may have waiting
    #[arg(long, env = "SELLOI_MAX_WAITING_PER_USER", value_name = "N", default_value_t = QueueLimits::default().per_user)]
    max_waiting_per_user: u32,
    /// How many hand-ins may be waiting before new ones are refused
    #[arg(long, env = "SELLOI_MAX_WAITING", value_name = "N", default_value_t = QueueLimits::default().in_all)]
    max_waiting: u32,
    #[command(flatten)]
    web: selloi_web::Options,
    #[command(flatten)]
    data: DataArgs,
    #[command(flatten)]
    judging: JudgingArgs,
    #[command(flatten)]
    logs: LogArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.logs.start()?;
    node::block_on(serve(args)).map(|()| ExitCode::SUCCESS)
}

async fn serve(args: Args) -> anyhow::Result<()> {
    let data = args.data.open().await?;
    let alone = !data.store.is_shared();
    let _lock = alone.then(|| data.lock()).transpose()?;
    // Bound now, so that a taken port is told before any long step. It opens only when all is ready.
    let socket = bind(&args.listen).await.with_context(|| format!("cannot listen on {}", args.listen))?;
    let judge = args.judging.start(&data).await?;
    if alone {
        // Whatever was running belongs to a server that is gone: no need to wait for its leases.
        data.store.requeue_all().await?;
    }
    let mut watchers = JoinSet::new();
    for (name, source) in sources(&args, &data)? {
        let served = Served::open(data.syncer.clone(), &name, source).await;
        watchers.spawn(served.with_context(|| format!("cannot serve {name}"))?.follow());
    }
    watchers.spawn(data.syncer.clone().keep_tidy());
    if !args.web_only {
        args.judging.warm(&data, &judge).await?;
    }

    let mut signals = Signals::catch()?;
    let address = socket.local_addr()?;
    let link = selloi_web::first_admin_link(&data.store, &args.web, address).await?;
    let listener = socket.listen(BACKLOG).with_context(|| format!("cannot listen on {address}"))?;
    say!("Selloi is serving http://{address}/ from {}", data.folder.display());
    if let Some(link) = link {
        say!("Sign in as the first admin with this link, which works once:\n\n    {link}\n");
    }

    let limits = QueueLimits { per_user: args.max_waiting_per_user, in_all: args.max_waiting };
    let store = data.store.clone().with_limits(limits);
    let backend =
        Arc::new(Backend { try_outs: TryOuts::new(&judge.worker, judge.judges), data: data.clone() });
    // The pages outlast the worker, so that open streams get their last verdicts.
    let stop = async move {
        if args.web_only { signals.next().await } else { signals.run_worker(&judge.worker).await }
    };
    selloi_web::serve(listener, store, backend, args.web, stop).await?;
    watchers.shutdown().await;
    let _ = tokio::time::timeout(std::time::Duration::from_secs(3), data.store.close()).await;
    Ok(())
}

async fn bind(address: &str) -> anyhow::Result<TcpSocket> {
    let found = tokio::net::lookup_host(address).await.context("write it as HOST:PORT")?;
    let address = found.min_by_key(SocketAddr::is_ipv6).context("that name has no address")?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    Ok(socket)
}

/// The repositories to serve, each with its course's name.
fn sources(args: &Args, data: &Data) -> anyhow::Result<Vec<(String, Source)>> {
    if args.repositories.is_empty() && !args.no_example {
        let folder = data.folder.join("example");
        if !folder.exists() {
            let partial = data.folder.join("example.partial");
            selloi_content::example::write_to(&partial).context("cannot write the example course")?;
            std::fs::rename(partial, &folder)?;
        }
        return Ok(vec![("Example course".into(), Source::from_operator(&folder.to_string_lossy())?)]);
    }
    let named = |text: &String| Ok(Source::from_operator(text).map(|source| (source.name(), source))?);
    args.repositories.iter().map(named).collect()
}
