# A lab on a server. `deploy/make-env.sh HOST` writes the variables that this needs; see docs/deployment.md.
name: compoundlab

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  cap_drop: [ALL]
  logging:
    driver: local

x-checking: &checking
  interval: 10s
  timeout: 10s
  retries: 5
  start_period: 2m

x-lab: &lab
  <<: *service
  build:
    context: .
    target: lab
  user: "1000:1000"
  init: true
  stop_grace_period: 20s
  environment:
    COMPOUNDLAB_URL: ${COMPOUNDLAB_URL:?run deploy/make-env.sh}
    DATABASE_URL: postgresql://compoundlab:${POSTGRES_PASSWORD:?run deploy/make-env.sh}@postgres:5432/compoundlab
    REDIS_URL: redis://:${REDIS_PASSWORD:?run deploy/make-env.sh}@redis:6379
    COMPOUNDLAB_S3_URL: http://storage:8333/compoundlab
    COMPOUNDLAB_S3_KEY_ID: ${COMPOUNDLAB_S3_KEY_ID:?run deploy/make-env.sh}
    COMPOUNDLAB_S3_SECRET: ${COMPOUNDLAB_S3_SECRET:?run deploy/make-env.sh}
    # Without it, the services share the key file that the first of them generates in the home volume.
    COMPOUNDLAB_ENCRYPTION_KEY: ${COMPOUNDLAB_ENCRYPTION_KEY:-}
    COMPOUNDLAB_BACKUP_DIRECTORY: /backups
    COMPOUNDLAB_BACKUP_KEEP: ${COMPOUNDLAB_BACKUP_KEEP:-}
    COMPOUNDLAB_MODEL_MEMORY_GB: ${COMPOUNDLAB_MODEL_MEMORY_GB:-}
    COMPOUNDLAB_GPU_MEMORY_GB: ${COMPOUNDLAB_GPU_MEMORY_GB:-}
    COMPOUNDLAB_GPU_PRECISION: ${COMPOUNDLAB_GPU_PRECISION:-}
    HF_ENDPOINT: ${HF_ENDPOINT:-}
    HF_TOKEN: ${HF_TOKEN:-}
  # Corpora must be shared. Models and cached pictures are, so that one copy will do.
  volumes: ["home:/data", "${BACKUP_VOLUME:-backups}:/backups"]
  networks: [front, back]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
    storage: { condition: service_healthy }
  healthcheck:
    <<: *checking
    test:
      [CMD, node, -e, "fetch('http://127.0.0.1:3000/api/health/web').then((r) => process.exit(r.ok ? 0 : 1))"]

services:
  proxy:
    <<: *service
    build:
      context: .
      target: proxy
    user: "1000:1000"
    # The program's file asks for it, and does not start without.
    cap_add: [NET_BIND_SERVICE]
    ports: ["80:80", "443:443", "443:443/udp"]
    environment:
      COMPOUNDLAB_URL: ${COMPOUNDLAB_URL:?run deploy/make-env.sh}
      COMPOUNDLAB_WEB_SERVERS: web1:3000 web2:3000
      CADDY_OPTIONS: ${CADDY_OPTIONS:-}
    volumes: ["certificates:/data"]
    networks: [front]
    healthcheck:
      <<: *checking
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:2020/"]

  # Named one by one, since Caddy checks the health only of servers that it is given by name.
  web1: &web
    <<: *lab
    command: [compoundlab, serve, --no-worker]

  web2: *web

  worker:
    <<: *lab
    command: [compoundlab, worker, --health-port, "3000"]

  gpu-worker:
    <<: *lab
    profiles: [gpu]
    build:
      context: .
      target: gpu
    command: [compoundlab, worker, --queues, gpu, --health-port, "3000"]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

  postgres:
    <<: *service
    image: postgres:18.6-trixie
    user: postgres
    command: [postgres, -c, max_connections=300, -c, shared_buffers=512MB]
    shm_size: 512mb
    stop_grace_period: 1m
    environment:
      POSTGRES_USER: compoundlab
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run deploy/make-env.sh}
    volumes: ["database:/var/lib/postgresql"]
    networks: [back]
    healthcheck:
      <<: *checking
      # Over TCP, because the first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, compoundlab]

  redis:
    <<: *service
    image: redis:8.6.6-alpine
    user: redis
    # Nothing is kept on disk: PostgreSQL knows what is unfinished.
    command:
      - redis-server
      - --save
      - ""
      - --maxmemory-policy
      - noeviction
      - --requirepass
      - ${REDIS_PASSWORD:?run deploy/make-env.sh}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run deploy/make-env.sh}
    networks: [back]
    healthcheck:
      <<: *checking
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]

  storage:
    <<: *service
    image: chrislusf/seaweedfs:4.18
    user: "1000:1000"
    # The image's own script would reserve gigabytes in advance.
    entrypoint: [weed]
    command:
      - server
      - -dir=/data
      # The master, the filer and the volume server ask for no key, so they stay inside the container.
      - -ip=127.0.0.1
      - -master.telemetry=false
      - -master.volumeSizeLimitMB=1024
      - -volume.max=1000
      - -volume.preStopSeconds=0
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.iam=false
      - -s3.port.iceberg=0
    stop_grace_period: 1m
    environment:
      # By default it makes seven volumes at once, and the first picture waits for them until it times out.
      WEED_MASTER_VOLUME_GROWTH_COPY_1: "1"
      AWS_ACCESS_KEY_ID: ${COMPOUNDLAB_S3_KEY_ID:?run deploy/make-env.sh}
      AWS_SECRET_ACCESS_KEY: ${COMPOUNDLAB_S3_SECRET:?run deploy/make-env.sh}
    volumes: ["pictures:/data"]
    networks: [back]
    healthcheck:
      <<: *checking
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]

networks:
  front:
  back:
    internal: true

volumes:
  backups:
  certificates:
  database:
  home:
  pictures:
