# vitals for a team. docs/deploy.md says how to start it.

x-vitals: &vitals
  build:
    context: .
    dockerfile: deploy/Dockerfile
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # vitals is gone within 10 seconds.
  stop_grace_period: 15s
  depends_on:
    postgres:
      condition: service_healthy

x-database: &database
  VITALS_DATABASE_URL: postgres://vitals@postgres:5432/vitals?sslmode=disable
  # Outside the URL, a password needs no escaping.
  PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}

# The server and the workers must agree on these. Empty means the default.
x-settings: &settings
  VITALS_LOG_FORMAT: json
  VITALS_JUDGE_BASE_URL: ${VITALS_JUDGE_BASE_URL:-}
  VITALS_JUDGE_MODEL: ${VITALS_JUDGE_MODEL:-}
  VITALS_JUDGE_DAILY_CALLS: ${VITALS_JUDGE_DAILY_CALLS:-}
  VITALS_JUDGE_DAILY_TOKENS: ${VITALS_JUDGE_DAILY_TOKENS:-}
  VITALS_ALERTS_URL: ${VITALS_ALERTS_URL:-}
  VITALS_ALERTS_FORMAT: ${VITALS_ALERTS_FORMAT:-}
  VITALS_RETENTION_DAYS: ${VITALS_RETENTION_DAYS:-}

services:
  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: vitals
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new volume has only a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=vitals]
      interval: 5s
      retries: 24

  server:
    <<: *vitals
    command: [serve]
    restart: unless-stopped
    environment:
      <<: [*database, *settings]
      VITALS_TOKEN: ${VITALS_TOKEN:?set VITALS_TOKEN in .env}
      VITALS_SERVER_WORKERS: "false"
    ports:
      - ${VITALS_BIND:-127.0.0.1}:8484:8484
    volumes:
      # Consent and config.toml, which the workers share.
      - state:/var/lib/vitals
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8484/readyz"]
      interval: 15s
      start_period: 1m

  worker:
    <<: *vitals
    command: [worker]
    restart: unless-stopped
    environment:
      <<: [*database, *settings]
      VITALS_JUDGE_API_KEY: ${VITALS_JUDGE_API_KEY:-}
    volumes:
      - state:/var/lib/vitals
    deploy:
      replicas: ${VITALS_WORKERS:-2}

  # Gives Prometheus a new token that can only read, and exits.
  scrape-token:
    <<: *vitals
    entrypoint: [sh, -c]
    command:
      - vitals tokens revoke prometheus 2>/dev/null; vitals tokens create prometheus --role read >new && mv new token
    working_dir: /var/lib/scrape
    environment: *database
    volumes:
      - scrape-token:/var/lib/scrape

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    depends_on:
      scrape-token:
        condition: service_completed_successfully
    # It has no login, so it has no port here. Grafana shows its data and alerts.
    volumes:
      - ./deploy/prometheus/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./deploy/prometheus/rules.yml:/etc/prometheus/rules.yml:ro
      - scrape-token:/etc/prometheus/secrets:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    depends_on: [prometheus]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set GRAFANA_PASSWORD in .env}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/vitals.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
    ports:
      - ${VITALS_BIND:-127.0.0.1}:3000:3000
    volumes:
      - ./deploy/grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./deploy/grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana

volumes:
  postgres:
  state:
  scrape-token:
  prometheus:
  grafana:
