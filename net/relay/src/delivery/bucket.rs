//! A folder of replays in an S3-compatible store.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use futures_util::TryStreamExt;
use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey as Setting};
use object_store::buffered::BufWriter;
use object_store::{ClientConfigKey, ObjectStore, ObjectStoreExt, RetryConfig};
use tokio::io::AsyncWriteExt;

use super::{choose_cryptography, explain};
use crate::{Result, bad_input};

/// No larger object is read, since it is held in memory.
const MAX_BYTES: u64 = 1 << 30;

/// Replays at `s3://BUCKET/PREFIX`. The usual `AWS_` variables give the credentials, and the endpoint of
/// a store other than Amazon's. Its methods need a tokio runtime.
#[derive(Clone, Debug)]
pub struct Bucket {
    name: String,
    prefix: object_store::path::Path,
    store: Arc<dyn ObjectStore>,
}

impl Bucket {
    /// It does not contact the store yet.
    ///
    /// # Errors
    /// When the URL or the environment cannot be used.
    pub fn open(url: &str) -> Result<Self> {
        let refuse = |why: &str| bad_input(format_args!("{url:?}: {why}"));
        let path = url
            .trim()
            .split_once("://")
            .filter(|it| it.0.eq_ignore_ascii_case("s3"))
            .map_or("", |it| it.1);
        let (name, prefix) = path.split_once('/').unwrap_or((path, ""));
        if name.is_empty()
            || !name.chars().all(|it| it.is_ascii_alphanumeric() || "-._".contains(it))
        {
            return Err(refuse("write a bucket as s3://BUCKET/PREFIX"));
        }
        let builder = from_environment().map_err(|why| refuse(&why))?;
        // With none of these, the library would ask an address that the user did not give.
        let sources = [
            Setting::AccessKeyId,
            Setting::WebIdentityTokenFile,
            Setting::ContainerCredentialsRelativeUri,
            Setting::ContainerCredentialsFullUri,
            Setting::MetadataEndpoint,
        ];
        if sources.iter().all(|it| builder.get_config_value(it).is_none()) {
            return Err(refuse(
                "there are no credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY",
            ));
        }
        let endpoint = [Setting::S3Endpoint, Setting::Endpoint]
            .iter()
            .find_map(|it| builder.get_config_value(it));
        if endpoint.is_some_and(|it| {
            !it.starts_with("http")
                || it.parse::<hyper::Uri>().is_err()
                || reqwest::Url::parse(&it).is_err()
        }) {
            return Err(refuse("write AWS_ENDPOINT_URL as https://HOST"));
        }
        choose_cryptography();
        let retry = RetryConfig {
            max_retries: 3,
            retry_timeout: Duration::from_secs(10),
            ..RetryConfig::default()
        };
        let builder = builder
            .with_bucket_name(name)
            .with_retry(retry)
            .with_config(Setting::Client(ClientConfigKey::AllowHttp), "true");
        let store = builder.build().map_err(|it| refuse(&explain(&it)))?;
        let prefix = object_store::path::Path::parse(prefix).map_err(|it| refuse(&explain(&it)))?;
        Ok(Self { name: name.into(), prefix, store: Arc::new(store) })
    }

    /// The key and the size of each object below the prefix, or of the one that it names.
    ///
    /// # Errors
    /// When the store cannot be reached, or refuses.
    pub async fn list(&self) -> io::Result<Vec<(String, u64)>> {
        let found = match self.prefix.extension() {
            Some("tercio") => self.store.head(&self.prefix).await.map(|it| vec![it]),
            _ => self.store.list(Some(&self.prefix)).try_collect().await,
        };
        Ok(found.map_err(fault)?.into_iter().map(|it| (it.location.into(), it.size)).collect())
    }

    /// The object with this key.
    ///
    /// # Errors
    /// As [`list`](Self::list), and when it has more than 1 GiB.
    pub async fn read(&self, key: &str) -> io::Result<Vec<u8>> {
        let object = self.store.get(&path_of(key)?).await.map_err(fault)?;
        if object.meta.size > MAX_BYTES {
            return Err(io::Error::other("it is larger than the limit of 1 GiB"));
        }
        object.bytes().await.map(Vec::from).map_err(fault)
    }

    /// The `s3://` URL of a key.
    pub fn url(&self, key: &str) -> String {
        format!("s3://{}/{key}", self.name)
    }

    pub(crate) fn key(&self, file_name: &str) -> String {
        self.prefix.clone().join(file_name).into()
    }

    /// Whether the store answers, has the bucket, and takes the credentials.
    pub(crate) async fn probe(&self) -> io::Result<()> {
        self.store
            .list_with_delimiter(Some(&path_of(&self.key("probe"))?))
            .await
            .map(drop)
            .map_err(fault)
    }

    pub(crate) async fn size(&self, key: &str) -> io::Result<u64> {
        Ok(self.store.head(&path_of(key)?).await.map_err(fault)?.size)
    }

    pub(crate) async fn write(&self, key: &str, file: &Path) -> io::Result<()> {
        let mut writer = BufWriter::new(self.store.clone(), path_of(key)?).with_max_concurrency(1);
        if let Err(error) =
            tokio::io::copy(&mut tokio::fs::File::open(file).await?, &mut writer).await
        {
            let _ = writer.abort().await;
            return Err(error);
        }
        writer.shutdown().await
    }
}

/// A file of variables may end its lines with CRLF, and the library panics on what no header can hold.
fn from_environment() -> std::result::Result<AmazonS3Builder, String> {
    let mut builder = AmazonS3Builder::new();
    for (name, value) in std::env::vars_os() {
        let name = name.to_string_lossy();
        let Some(setting) = name.to_lowercase().parse().ok().filter(|_| name.starts_with("AWS_"))
        else {
            continue;
        };
        match value
            .to_str()
            .map(str::trim)
            .filter(|it| it.bytes().all(|it| matches!(it, b' '..=b'~')))
        {
            Some("") => {}
            Some(value) => builder = builder.with_config(setting, value),
            None => return Err(format!("{name} may hold only printable ASCII")),
        }
    }
    Ok(builder)
}

fn path_of(key: &str) -> io::Result<object_store::path::Path> {
    object_store::path::Path::parse(key).map_err(io::Error::other)
}

fn fault(error: object_store::Error) -> io::Error {
    let message = explain(&error);
    io::Error::new(io::Error::from(error).kind(), message)
}
