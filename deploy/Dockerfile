# From the project's root: docker build --file deploy/Dockerfile --tag bandstand .

# The full image has the compiler that better-sqlite3 needs where it finds no prebuilt binary.
FROM node:22-bookworm AS build
WORKDIR /app
COPY . .
# Installing also builds.
RUN npm ci --no-audit --no-fund && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:22-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
RUN ln -s /app/dist/cli/main.js /usr/local/bin/bandstand && install -d -o node -g node -m 700 /data
ENV NODE_ENV=production BANDSTAND_DATA=/data BANDSTAND_HOST=0.0.0.0 BANDSTAND_PORT=4000
USER node
VOLUME /data
EXPOSE 4000
HEALTHCHECK --interval=5s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.BANDSTAND_PORT}/ready`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["bandstand"]
CMD ["serve"]
