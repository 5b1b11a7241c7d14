# Annals with PostgreSQL and its monitoring, on one machine.
# docs/operations/deploying.md says how to start it.
name: annals

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

services:
  annals:
    <<: *service
    build: ..
    environment:
      DATABASE_URL: postgres://annals@postgres/annals
      # Apart from the URL, where some characters would need escaping.
      PGPASSWORD: &database-password ${ANNALS_DATABASE_PASSWORD:?set it in infra/.env, or run scripts/secrets}
      ANNALS_SECRET: ${ANNALS_SECRET:?set it in infra/.env, or run scripts/secrets}
      ANNALS_SECRET_PREVIOUS: ${ANNALS_SECRET_PREVIOUS:-}
      ANNALS_OPERATOR_KEY: ${ANNALS_OPERATOR_KEY:?set it in infra/.env, or run scripts/secrets}
      ANNALS_PUBLIC_URL: ${ANNALS_PUBLIC_URL:-http://127.0.0.1:7420}
      ANNALS_LOG_FORMAT: json
      OTEL_EXPORTER_OTLP_ENDPOINT: http://collector:4318
      # Prometheus scrapes them instead.
      OTEL_METRICS_EXPORTER: none
      OTEL_TRACES_SAMPLER: parentbased_traceidratio
      OTEL_TRACES_SAMPLER_ARG: ${OTEL_TRACES_SAMPLER_ARG:-0.01}
    ports: ["127.0.0.1:7420:7420"]
    networks: [database, monitoring]
    depends_on:
      postgres:
        condition: service_healthy
    read_only: true
    cap_drop: [ALL]
    # 20 seconds for requests in flight, and time to close.
    stop_grace_period: 40s

  postgres:
    <<: *service
    image: postgres:17-bookworm
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in infra/.env, or run scripts/secrets}
      POSTGRES_INITDB_ARGS: --data-checksums
      ANNALS_DATABASE_PASSWORD: *database-password
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./compose/database.sql:/docker-entrypoint-initdb.d/annals.sql:ro
    networks: [database]
    healthcheck:
      # Over TCP, because the server that runs database.sql listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, postgres]
      interval: 5s
      start_period: 60s
    shm_size: 256mb
    stop_grace_period: 2m

  collector:
    <<: *service
    image: otel/opentelemetry-collector:0.120.0
    command: [--config, /etc/collector.yaml]
    volumes: ["./compose/collector.yaml:/etc/collector.yaml:ro"]
    networks: [monitoring]

  prometheus:
    <<: *service
    image: prom/prometheus:v3.5.0
    volumes:
      - prometheus:/prometheus
      - ./compose/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ./helm/annals/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro
    secrets:
      - source: operator-key
        target: /etc/prometheus/operator-key
    ports: ["127.0.0.1:9090:9090"]
    networks: [monitoring]

  grafana:
    <<: *service
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in infra/.env, or run scripts/secrets}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/annals.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    volumes:
      - grafana:/var/lib/grafana
      - ./compose/grafana-datasource.yaml:/etc/grafana/provisioning/datasources/annals.yaml:ro
      - ./compose/grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/annals.yaml:ro
      - ./helm/annals/files/dashboard.json:/etc/grafana/dashboards/annals.json:ro
    ports: ["127.0.0.1:3000:3000"]
    networks: [monitoring]

secrets:
  operator-key:
    environment: ANNALS_OPERATOR_KEY

networks:
  database:
    internal: true
  monitoring:

volumes:
  postgres:
  prometheus:
  grafana:
