# A homeserver for tests: loopback only, no federation. The harness fills in @DIR@ and @PORT@.
server_name: hs.test
report_stats: false
signing_key_path: "@DIR@/signing.key"
media_store_path: "@DIR@/media"
database: {name: sqlite3, args: {database: "@DIR@/hs.db"}}
listeners:
  - {port: @PORT@, bind_addresses: [127.0.0.1], type: http, tls: false, resources: [{names: [client]}]}
trusted_key_servers: []
federation_domain_whitelist: []
send_federation: false
macaroon_secret_key: test-only
enable_registration: true
enable_registration_without_verification: true
bcrypt_rounds: 4
# Work that no test needs, and that slows every one.
presence: {enabled: false}
push: {enabled: false}
stats: {enabled: false}
enable_search: false
gc_thresholds: [100000, 100, 100]
# Otherwise a restarted client is given a two-minute-old answer to a sync that it repeats.
caches: {sync_response_cache_duration: 0}
rc_registration: &fast {per_second: 1000, burst_count: 1000}

# The harness cuts the file here to get Synapse's default limits.
rc_message: *fast
rc_room_creation: *fast
rc_login: {address: *fast, account: *fast, failed_attempts: *fast}
rc_joins: {local: *fast}
rc_joins_per_room: *fast
rc_invites: {per_room: *fast, per_user: *fast, per_issuer: *fast}
