packages:
  - packages/*
  - operators/*
  - e2e

catalog:
  '@aws-sdk/client-s3': 3.1194.0
  '@kubernetes/client-node': 2.0.2
  '@peculiar/x509': 3.1.0
  '@types/aws4': 1.11.6
  '@types/nunjucks': 3.2.6
  aws4: 1.13.2
  commander: 15.1.0
  cron-parser: 5.10.7
  esbuild: 0.28.2
  fp-ts: 2.16.11
  io-ts: 2.2.22
  ipaddr.js: 2.5.0
  js-yaml: 5.6.1
  nunjucks: 3.2.4
  pino: 10.4.0
  prom-client: 15.1.3
  reflect-metadata: 0.2.2
  yaml: 2.9.1

allowBuilds:
  '@parcel/watcher': false
  '@swc/core': false
  esbuild: false
  unrs-resolver: false
