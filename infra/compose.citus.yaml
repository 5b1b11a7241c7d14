# Goes on top of compose.yaml: its database becomes the coordinator of Citus, with two workers.
# docs/operations/citus.md says how to start it.

x-server: &server
  image: citusdata/citus:13.2.0

x-worker: &worker
  <<: *server
  extends:
    file: compose.yaml
    service: postgres

x-step: &step
  restart: "no"
  security_opt: ["no-new-privileges:true"]
  networks: [database]

services:
  annals:
    environment:
      # Annals cannot use the certificate that Citus makes for itself. The network is a private one.
      DATABASE_URL: &url postgres://annals@postgres/annals?sslmode=disable
    depends_on:
      distribute:
        condition: service_completed_successfully

  postgres:
    <<: *server
    volumes:
      - &citus ./compose/citus-server.sql:/docker-entrypoint-initdb.d/citus.sql:ro

  worker-1:
    <<: *worker
    volumes: ["worker-1:/var/lib/postgresql/data", *citus]

  worker-2:
    <<: *worker
    volumes: ["worker-2:/var/lib/postgresql/data", *citus]

  # These three run at every start, and change nothing after the first.
  add-workers:
    <<: [*step, *server]
    command: [psql, --host, postgres, --username, postgres, --file, /citus-cluster.sql, annals]
    environment:
      PGPASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["./compose/citus-cluster.sql:/citus-cluster.sql:ro"]
    depends_on:
      postgres: &healthy
        condition: service_healthy
      worker-1: *healthy
      worker-2: *healthy

  # As the nodes' own user, so that it owns the tables.
  migrate:
    <<: *step
    build: ..
    command: [migrate]
    environment:
      DATABASE_URL: *url
      PGPASSWORD: ${ANNALS_DATABASE_PASSWORD}
    depends_on:
      add-workers:
        condition: service_completed_successfully

  distribute:
    <<: *step
    build: ..
    command: [migrate, --distribute]
    environment:
      DATABASE_URL: postgres://postgres@postgres/annals?sslmode=disable
      PGPASSWORD: ${POSTGRES_PASSWORD}
    depends_on:
      migrate:
        condition: service_completed_successfully

volumes:
  worker-1:
  worker-2:
