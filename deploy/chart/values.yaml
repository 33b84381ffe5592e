# Required: the image that you built from deploy/Containerfile, with its tag.
image: ""
# The secret with tls.key, signing.key, marking.key, http.token and webhook.secret.
keysSecret: tercio-keys

# Required, because a relay's disk goes with its pod: where replays go, as s3://BUCKET/PREFIX.
bucket: ""
# The secret whose entries are the bucket's AWS_ variables.
bucketSecret: tercio-bucket
# The URL that is told of each match's start, leavers and result.
webhook: ""

# Matches on one relay. With eight players in each, this suits the resources below.
rooms: 250
# A relay that is told to stop gives its matches this long.
drainSeconds: 7200
# The relay's limits, match_limits, bans and players_create_matches, as in its TOML file.
settings:
  limits:
    memory_bytes: 6000000000
    disk_bytes: 8000000000
# Further flags, such as --referee.
flags: []

autoscaler:
  # All three count rooms. The fleet keeps so many free, and stays between the other two.
  freeRooms: 250
  minRooms: 500
  maxRooms: 25000

resources:
  requests: {cpu: "2", memory: 2Gi, ephemeral-storage: 10Gi}
  limits: {memory: 7Gi}
nodeSelector: {}
tolerations: []

# With a signing key, the chart also starts a Job that verifies the bucket in so many shards.
verify:
  signedBy: ""
  shards: 16
  parallelism: 4
