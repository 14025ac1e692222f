//! Logs, on standard error.

use std::io::{IsTerminal, stderr};

use tracing_subscriber::EnvFilter;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    /// One object on each line
    Json,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Logs")]
pub struct LogArgs {
    /// What to log: a level, or a list such as "warn,selloi_worker=info"
    #[arg(long, env = "SELLOI_LOG", value_name = "FILTER", default_value = "warn,selloi=info")]
    log: String,
    #[arg(long, env = "SELLOI_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    log_format: Format,
}

impl LogArgs {
    pub fn start(&self) -> anyhow::Result<()> {
        let filter = EnvFilter::try_new(&self.log).map_err(|error| anyhow::anyhow!("--log: {error}"))?;
        // Complaining of a failed write would panic, and a full disk must not end the server.
        let logs =
            tracing_subscriber::fmt().with_env_filter(filter).with_writer(stderr).log_internal_errors(false);
        match self.log_format {
            Format::Text => logs.with_target(false).with_ansi(stderr().is_terminal()).init(),
            Format::Json => logs.json().flatten_event(true).with_span_list(false).init(),
        }
        Ok(())
    }
}
