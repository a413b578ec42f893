# Regulars with PostgreSQL behind it and HTTPS in front. See docs/howto/going-live.md.
name: regulars

x-always: &always
  restart: unless-stopped
  logging:
    driver: local # It rotates, where the default fills the disk.

services:
  regulars:
    <<: *always
    build: .
    init: true
    env_file:
      - path: .env
        required: false
    environment:
      REGULARS_DATA_DIR: /data
      REGULARS_DATABASE_URL: postgresql://regulars@postgres:5432/regulars
      # Apart from the URL, so that the password may hold any sign.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Put a long random password in .env}
    volumes:
      - regulars:/data
    stop_grace_period: 45s
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    <<: *always
    image: postgres:16
    # The last two keep statements and their details, which can quote players, out of the log.
    command:
      - --shared_buffers=256MB
      - --max_wal_size=2GB
      - --autovacuum_naptime=20s
      - --log_min_error_statement=panic
      - --log_error_verbosity=terse
    environment:
      POSTGRES_USER: regulars
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put a long random password in .env}
      POSTGRES_INITDB_ARGS: --locale=C --encoding=UTF8
    volumes:
      - postgres:/var/lib/postgresql/data
    shm_size: 256mb
    stop_grace_period: 60s
    healthcheck:
      # Over TCP: while it is being created, the database answers on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=regulars]
      interval: 2s
      start_period: 2m

  https:
    <<: *always
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN:?Put this machine's public name in .env}
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on:
      - regulars

volumes:
  regulars:
  postgres:
  certificates:
