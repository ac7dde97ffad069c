# Three images: `lab` for web and worker, `gpu` for a worker with CUDA, and `proxy`. See docs/deployment.md.

FROM node:26.12.1-trixie-slim AS base

FROM base AS install
WORKDIR /source
COPY . .
# Packing builds. So the image holds what `npm install` gives anybody, and no sources or build tools.
RUN npm pack --pack-destination /tmp \
 && npm install --global --prefix /opt/compoundlab --no-audit --no-fund /tmp/compound-lab-*.tgz

FROM caddy:2.11.4-alpine AS proxy
RUN chown -R 1000:1000 /data /config
COPY --chmod=644 deploy/Caddyfile /etc/caddy/Caddyfile
USER 1000:1000

FROM nvidia/cuda:13.0.2-cudnn-runtime-ubuntu24.04 AS gpu
RUN apt-get update \
 && apt-get install --yes --no-install-recommends libatomic1 \
 && rm -rf /var/lib/apt/lists/*
COPY --from=base /usr/local/bin/node /usr/local/bin/node
COPY --from=install /opt/compoundlab /opt/compoundlab
RUN install --directory --owner 1000 --group 1000 --mode 700 /data /backups
ENV PATH=/opt/compoundlab/bin:$PATH COMPOUNDLAB_HOME=/data
RUN compoundlab install-cuda
USER 1000:1000
CMD ["compoundlab", "worker", "--queues", "gpu"]

FROM base AS lab
COPY --from=install /opt/compoundlab /opt/compoundlab
RUN install --directory --owner 1000 --group 1000 --mode 700 /data /backups
ENV PATH=/opt/compoundlab/bin:$PATH COMPOUNDLAB_HOME=/data COMPOUNDLAB_HOST=0.0.0.0
USER 1000:1000
EXPOSE 3000
CMD ["compoundlab", "serve"]
