# Two replicas that share Redis and PostgreSQL. See docs/operations.md.
#
#   mkdir policy && cp earguard.yaml policy/    # readable by user 10001, which the image runs as
#   export UPSTREAM_URL=https://model.example/v1 POSTGRES_PASSWORD=$(openssl rand -hex 16)
#   export EARGUARD_API_KEY=... EARGUARD_SESSION_KEY=... EARGUARD_CONSOLE_TOKEN=...
#   docker compose up --build
#
# They listen on loopback ports 8701 and 8702: put your TLS proxy in front. The image has no embedded model.
x-replica: &replica
  build: .
  command: [--upstream, "${UPSTREAM_URL:?the base URL of the model}", --policy, /policy/earguard.yaml]
  environment:
    EARGUARD_API_KEY: ${EARGUARD_API_KEY:?the key that clients send}
    EARGUARD_SESSION_KEY: ${EARGUARD_SESSION_KEY:?a long random string}
    EARGUARD_CONSOLE_TOKEN: ${EARGUARD_CONSOLE_TOKEN:?a long random string}
    EARGUARD_REDIS_URL: redis://redis:6379
    EARGUARD_DATABASE_URL: postgresql://earguard:${POSTGRES_PASSWORD:?letters and digits}@postgres/earguard
    # Passed on if they are set.
    EARGUARD_UPSTREAM_KEY:
    EARGUARD_UPSTREAM_BODY:
    EARGUARD_UPSTREAM_QUIRKS:
    EARGUARD_MODEL:
    EARGUARD_CONSOLE_HOST:
    EARGUARD_TOOL_SECRET:
    EARGUARD_WEBHOOK_SECRET:
    EARGUARD_JUDGE_KEY:
    EARGUARD_TRTC_CALLBACK_KEY:
  volumes:
    # The folder, since a mounted file wouldn't follow an editor that saves by renaming.
    - ./policy:/policy:ro
  depends_on:
    redis: {condition: service_healthy}
    postgres: {condition: service_healthy}
  read_only: true
  cap_drop: [ALL]
  restart: unless-stopped
  stop_grace_period: 60s

services:
  earguard-1:
    <<: *replica
    ports: ["127.0.0.1:8701:8700"]

  earguard-2:
    <<: *replica
    ports: ["127.0.0.1:8702:8700"]

  redis:
    image: redis:8-alpine
    # Live sessions stay off the disk, and are never evicted.
    command: [redis-server, --save, "", --maxmemory, 2gb, --maxmemory-policy, noeviction]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
    restart: unless-stopped

  postgres:
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: earguard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - audit:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, earguard]
      interval: 2s
      start_period: 30s
    restart: unless-stopped

volumes:
  audit:
