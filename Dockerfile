FROM node:24-slim
WORKDIR /app
COPY . .
# The first command installs the locked dependencies and bundles the CLI.
RUN node scripts/run.js --version \
 && npx esbuild infra/compose/init.ts infra/compose/shop.ts --outdir=dist/compose \
      --bundle --format=esm --platform=node --packages=external --tsconfig=tsconfig.base.json \
 && for volume in deployment setup approval policy executor audit notifier postgres minio shop; do \
      install -d -o node -g node "/volumes/$volume"; \
    done \
 && install -d -o node -g node /run/secondkey
USER node
ENV SECONDKEY_HOST=0.0.0.0
EXPOSE 8700
ENTRYPOINT ["node", "/app/dist/secondkey.js"]
CMD ["serve"]
