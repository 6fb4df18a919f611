# Two nodes, PostgreSQL and nginx, at http://localhost:4000.
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > deploy/.env
#   docker compose --file deploy/compose.yaml up --build
name: bandstand

x-node: &node
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  # A node gives the requests under way 20 s.
  stop_grace_period: 30s
  environment:
    BANDSTAND_DATABASE_URL: postgres://bandstand@postgres/bandstand
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set it in deploy/.env}
    BANDSTAND_PUBLIC_URL: ${BANDSTAND_PUBLIC_URL:-http://localhost:4000}
    # The nodes publish no port, so only this file's containers reach them.
    BANDSTAND_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: bandstand
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in deploy/.env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which stays closed until the database has been created.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, bandstand]
      interval: 2s
      retries: 30

  node1:
    <<: *node
    volumes:
      - admin-key:/data
    depends_on:
      postgres: { condition: service_healthy }

  node2:
    <<: *node
    # So that node1 is the one that creates the first user, and prints the sign-in link.
    depends_on:
      node1: { condition: service_healthy }

  proxy:
    image: nginx:stable
    restart: unless-stopped
    ports:
      - 127.0.0.1:4000:80
    volumes:
      - ./nginx/compose.conf:/etc/nginx/conf.d/default.conf:ro
      - ./nginx/bandstand-proxy.conf:/etc/nginx/snippets/bandstand-proxy.conf:ro
    # nginx looks the nodes up once, so it restarts when they are replaced.
    depends_on:
      node1: { condition: service_healthy, restart: true }
      node2: { condition: service_healthy, restart: true }

volumes:
  database:
  admin-key:
