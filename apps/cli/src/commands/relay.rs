//! `tercio relay`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::json;
use tercio::arena::{self, Arena};
use tercio::relay::{Config, Relay, RelayBuilder};
use tercio::rts::{self, Rts};
use tercio::session::Bots;
use tercio::sync::StateSync;

use crate::assignment::Assignment;
use crate::failure::{Failure, Result, Status};
use crate::game::{self, CustomGame, Playable};
use crate::output::Output;
use crate::signals::{Interrupt, SIGINT, SIGTERM};
use crate::{files, logs, text};

const MAX_CONFIG_BYTES: u64 = 1 << 20;

#[derive(clap::Args)]
#[command(
    after_help = "Flags override the environment, which overrides the file. SIGTERM or Ctrl-C stops new \
                        matches and lets running ones finish; a second one stops at once. SIGHUP reloads the certificate."
)]
pub struct Args {
    /// A TOML file of settings; paths in it start at its folder
    #[arg(long, value_name = "FILE", env = "TERCIO_CONFIG")]
    config: Option<PathBuf>,

    /// The UDP address for players; [::]:7450 is every address [default: 127.0.0.1:7450]
    #[arg(long, value_name = "ADDR", env = "TERCIO_LISTEN")]
    listen: Option<String>,

    /// The address to put in invitations [default: the one that it listens on, or the machine's own]
    #[arg(long, value_name = "HOST[:PORT]", env = "TERCIO_PUBLIC_ADDRESS")]
    public_address: Option<String>,

    /// The folder for keys, journals and replays [default: tercio-data]
    #[arg(long, value_name = "DIR", env = "TERCIO_DATA")]
    data: Option<PathBuf>,

    /// The TCP address for the HTTP API, /metrics, /healthz and /readyz; a port alone is loopback
    #[arg(long, value_name = "ADDR", env = "TERCIO_HTTP")]
    http: Option<String>,

    /// A file with the API's token [default: http.token in the data folder]
    #[arg(long, value_name = "FILE", env = "TERCIO_HTTP_TOKEN_FILE")]
    http_token_file: Option<PathBuf>,

    /// The TCP address for browsers; a port alone is loopback
    #[arg(long, value_name = "ADDR", env = "TERCIO_WEB")]
    web: Option<String>,

    /// The folder of the page to serve there, as scripts/build-web writes it
    #[arg(long, value_name = "DIR", env = "TERCIO_WEB_ROOT")]
    web_root: Option<PathBuf>,

    /// The address of the page that links lead to [default: the relay's own page]
    #[arg(long, value_name = "URL", env = "TERCIO_WEB_URL")]
    web_url: Option<String>,

    /// A PEM certificate chain from an authority, in place of the relay's own key
    #[arg(long, value_name = "FILE", env = "TERCIO_CERTIFICATE")]
    certificate: Option<PathBuf>,

    /// The PEM key of that certificate
    #[arg(long, value_name = "FILE", env = "TERCIO_CERTIFICATE_KEY")]
    certificate_key: Option<PathBuf>,

    /// The URL that is told of each match's start, leavers and result
    #[arg(long, value_name = "URL", env = "TERCIO_WEBHOOK", hide_env_values = true)]
    webhook: Option<String>,

    /// Where to upload finished replays, with the credentials of the AWS_ variables
    #[arg(long, value_name = "s3://BUCKET/PREFIX", env = "TERCIO_BUCKET")]
    bucket: Option<String>,

    /// Any other setting, such as limits.matches=200; also TERCIO_SET, with commas between them
    #[arg(long = "set", value_name = "NAME=VALUE")]
    assignments: Vec<Assignment>,

    /// Simulate each RTS and arena match, so that the relay's own result decides; --sync state needs it
    #[arg(long, env = "TERCIO_REFEREE", value_parser = clap::builder::FalseyValueParser::new())]
    referee: bool,

    /// How much to log. Under --json, log lines are JSON too
    #[arg(
        long,
        value_name = "LEVEL",
        env = "TERCIO_LOG",
        value_enum,
        ignore_case = true,
        default_value = "info"
    )]
    log: logs::Level,

    /// Print the settings in force as TOML, and stop
    #[arg(long)]
    print_config: bool,
}

pub fn run<E: CustomGame>(args: Args, out: &Output) -> Result<Status> {
    let config = args.config()?;
    if args.print_config {
        let toml = toml::to_string(&config).map_err(Failure::input)?;
        out.emit(&config, || toml.trim_end().to_owned());
        return Ok(Status::Success);
    }
    let (_log, interrupt) =
        (logs::start(args.log, out.is_json()), Interrupt::on(&[SIGINT, SIGTERM]));
    let hangup = Arc::<AtomicBool>::default();
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGHUP, hangup.clone())
        .map_err(Failure::input)?;
    let builder = Relay::builder(config.clone())
        .with_game::<Rts<E>, _>(rts::TICK_RATE, game::rts::setup_from_api::<E>)
        .with_game::<Arena, _>(arena::TICK_RATE, |setup: arena::Setup, _: &_| Ok(setup));
    let builder =
        if args.referee { refereeing::<Arena>(refereeing::<Rts<E>>(builder)) } else { builder };
    // Each match has a file open, and each WebSocket a socket. Many systems allow 1,024 unless asked.
    let _ = rlimit::increase_nofile_limit(u64::MAX);
    let relay = builder.start()?;
    announce(&relay, &config, out);
    let serve_while = |goes_on: &dyn Fn() -> bool| {
        while relay.is_running() && goes_on() {
            std::thread::sleep(Duration::from_millis(50));
            if hangup.swap(false, Ordering::Relaxed) {
                reload(&relay, out);
            }
        }
    };
    serve_while(&|| !interrupt.is_asked());
    if !relay.is_running() {
        return Err(Failure::check(
            "the relay stopped by itself; its matches go on when it is started again",
        ));
    }
    relay.drain();
    serve_while(&|| true);
    relay.wait();
    out.emit(&json!({ "event": "stopped" }), || "Stopped.".into());
    Ok(Status::Success)
}

fn reload(relay: &Relay, out: &Output) {
    match relay.reload_certificate() {
        Ok(()) => {
            let fingerprint = relay.fingerprint();
            let record = json!({ "event": "reloaded", "fingerprint": fingerprint });
            out.emit(&record, || format!("Reloaded. The fingerprint is {fingerprint}."));
        }
        Err(cause) => {
            tracing::error!(%cause, "the certificate is not reloaded; the earlier one stays in use");
            let record = json!({ "event": "reload_failed", "message": cause.to_string() });
            out.emit(&record, || "The certificate is not reloaded.".into());
        }
    }
}

fn refereeing<G: Playable>(builder: RelayBuilder) -> RelayBuilder {
    builder.with_referee::<G>().with_state_sync(Bots::new(G::bot).for_referee(StateSync::new()))
}

fn announce(relay: &Relay, config: &Config, out: &Output) {
    let (address, fingerprint, key) = (relay.address(), relay.fingerprint(), relay.signing_key());
    let token_file =
        config.http_token_file.clone().unwrap_or_else(|| config.data.join("http.token"));
    let record = json!({
        "event": "listening",
        "address": address,
        "fingerprint": fingerprint,
        "invite": relay.invitation(),
        "http": relay.http_address(),
        "http_token_file": relay.http_address().map(|_| token_file.to_string_lossy()),
        "web": relay.web_address(),
        "page": relay.page(),
        "signing_key": key,
    });
    out.emit(&record, || {
        let (invite, replays) = (relay.invitation(), text::path(&config.data.join("replays")));
        let is_local = address.ip().is_loopback() && config.public_address.is_none();
        let advice = if is_local {
            ", which only this machine reaches (see --listen)"
        } else {
            " (see --public-address)"
        };
        let http = relay.http_address().map(|http| {
            format!("\nHTTP is on {http}; its token is in {}", text::path(&token_file))
        });
        let webhook = config.webhook.as_ref().map(|_| {
            let file = config
                .webhook_secret_file
                .clone()
                .unwrap_or_else(|| config.data.join("webhook.secret"));
            format!("\nWebhooks are signed with the secret in {}", text::path(&file))
        });
        format!(
            "Relay on {address}, with the fingerprint {fingerprint}.\n\
             Its invitation leads to {}{advice}:\n  {invite}\n\
             Play on it, host through it, and verify its replays by its public signing key, with:\n  \
             tercio join {invite} --match NAME --bot\n  \
             tercio host --via {invite} --bot\n  \
             tercio verify {replays} --signed-by {key}{}{}{}",
            invite.address(),
            http.unwrap_or_default(),
            webhook.unwrap_or_default(),
            relay.page().map(|page| format!("\nPlay in a browser at {page}")).unwrap_or_default()
        )
    });
}

impl Args {
    fn config(&self) -> Result<Config> {
        let mut config = self.config.as_deref().map(read_config).transpose()?.unwrap_or_default();
        let from_environment = std::env::var("TERCIO_SET").unwrap_or_default();
        for text in from_environment.split(',').filter(|text| !text.trim().is_empty()) {
            let assignment = text.parse::<Assignment>();
            config = assignment
                .map_err(|why| Failure::input(format_args!("TERCIO_SET: {why}")))?
                .apply(&config)?;
        }
        config.listen = self.listen.clone().unwrap_or(config.listen);
        config.public_address = self.public_address.clone().or(config.public_address);
        config.data = self.data.clone().unwrap_or(config.data);
        config.http = self.http.clone().or(config.http);
        config.http_token_file = self.http_token_file.clone().or(config.http_token_file);
        config.web = self.web.clone().or(config.web);
        config.web_root = self.web_root.clone().or(config.web_root);
        config.web_url = self.web_url.clone().or(config.web_url);
        config.webhook = self.webhook.clone().or(config.webhook);
        config.bucket = self.bucket.clone().or(config.bucket);
        config.agones = std::env::var("AGONES_SDK_HTTP_PORT").ok().or(config.agones);
        config.certificate = self.certificate.clone().or(config.certificate);
        config.certificate_key = self.certificate_key.clone().or(config.certificate_key);
        self.assignments.iter().try_fold(config, |config, assignment| assignment.apply(&config))
    }
}

fn read_config(path: &Path) -> Result<Config> {
    let mut config: Config = toml::from_str(&files::read_text(path, MAX_CONFIG_BYTES)?)
        .map_err(|error| Failure::file(path, error))?;
    let optional = [
        &mut config.keys,
        &mut config.http_token_file,
        &mut config.webhook_secret_file,
        &mut config.web_root,
        &mut config.certificate,
        &mut config.certificate_key,
    ];
    for named in optional.into_iter().flatten().chain([&mut config.data]) {
        *named = path.with_file_name(&*named);
    }
    Ok(config)
}
