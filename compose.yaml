x-whythread: &whythread
  build: .
  restart: unless-stopped
  stop_grace_period: 25s
  depends_on:
    database: {condition: service_healthy}
  environment:
    WHYTHREAD_DATABASE_URL: postgresql://whythread@database/whythread
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
  volumes: ["encoder:/cache"]

services:
  service:
    <<: *whythread
    ports: ["127.0.0.1:8747:8747"]

  worker:
    <<: *whythread
    command: [worker]

  database:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    environment:
      POSTGRES_USER: whythread
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes: ["database:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, whythread]
      interval: 2s
      retries: 30

volumes:
  database:
  encoder:
