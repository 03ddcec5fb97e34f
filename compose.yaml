# docs/deploying.md says how to start it. Put DSRE_DOMAIN and POSTGRES_PASSWORD in a file .env.
x-dsre: &dsre
  build: .
  image: dsre
  pull_policy: build
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://dsre:${POSTGRES_PASSWORD:?choose one of letters and digits}@postgres/dsre
    CELERY_BROKER_URL: redis://redis:6379/0
    DSRE_URL: https://${DSRE_DOMAIN:?name the site's host}
    DSRE_PROXY: "*" # The site's port is not published, so only these services reach it.

x-worker: &worker
  <<: *dsre
  volumes: [files:/files, workers:/data]
  depends_on:
    site: { condition: service_healthy }

services:
  proxy:
    image: caddy:2
    restart: unless-stopped
    command: caddy reverse-proxy --from ${DSRE_DOMAIN} --to site:8000
    ports: ["80:80", "443:443"]
    volumes: [certificates:/data]

  site:
    <<: *dsre
    volumes: [files:/files, site:/data]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://localhost:8000/health/')"]
      interval: 10s
      start_period: 2m

  worker:
    <<: *worker
    command: worker --queue default

  cpu-worker:
    <<: *worker
    profiles: [cpu]
    command: worker --queue training --device cpu

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    command: worker --queue training --device cuda
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: dsre
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [database:/var/lib/postgresql]
    healthcheck:
      test: [CMD, pg_isready, --host, localhost, --username, dsre]
      interval: 5s

  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, ""] # A lost message is sent again.

volumes: { certificates: , database: , files: , site: , workers: }
