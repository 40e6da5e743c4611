#include "memory/evidence/lexicon.hpp"

#include "base/text.hpp"
#include "search/tokenizer.hpp"

#include <unordered_map>

// In these tables a bar ends a family, a space parts its members, and a slash joins the spellings of one member.
namespace lumen::evidence {
namespace {

// A tool with a capital is also a common word, and counts only when written so.
constexpr std::string_view k_sole_tools =
    "npm pnpm yarn bun|pip poetry uv pipenv conda pdm|webpack vite rollup esbuild Parcel rspack turbopack|jest "
    "vitest mocha jasmine ava|pytest unittest|playwright cypress selenium puppeteer|mypy pyright|celery rq sidekiq "
    "resque bullmq|elasticsearch opensearch solr algolia meilisearch typesense|snowflake bigquery redshift "
    "clickhouse|prisma drizzle typeorm sequelize knex sqlalchemy Hibernate jooq gorm|flyway liquibase alembic|zod "
    "yup joi valibot|dayjs Moment luxon date-fns|axios ky superagent|sphinx mkdocs docusaurus doxygen|react vue "
    "angular svelte preact|redux zustand mobx jotai pinia|tailwind sass/scss Bootstrap styled-components|s3 gcs r2 "
    "minio|helm kustomize|kubernetes/k8s ecs Nomad|docker podman|jenkins circleci travis buildkite teamcity Actions "
    "gitlab bitbucket|stripe adyen braintree Paddle|sendgrid mailgun ses postmark|auth0 okta keycloak cognito Clerk|"
    "jira Linear trello asana|Node/node.js/nodejs deno|vim/neovim emacs vscode intellij|mit gpl agpl bsd apache-2.0|"
    "camelcase snake_case kebab-case pascalcase";

// A project may well have several of each family, for different jobs.
constexpr std::string_view k_other_tools =
    "maven gradle bazel sbt cmake meson|eslint biome oxlint tslint prettier|ruff flake8 pylint Black|"
    "postgres/postgresql mysql mariadb sqlite mongodb/mongo dynamodb cassandra Oracle cockroachdb firestore redis "
    "memcached valkey|kafka rabbitmq sqs nats Pulsar activemq kinesis|Express fastify koa hono nestjs django flask "
    "fastapi Rails laravel|aws gcp azure heroku vercel netlify hetzner digitalocean fly.io cloudflare cloudfront "
    "fastly akamai|terraform pulumi cloudformation cdk ansible|nginx apache caddy traefik haproxy Envoy|sentry "
    "rollbar bugsnag|datadog prometheus splunk|Slack discord Teams|python java kotlin Go/golang rust typescript "
    "javascript ruby php c# c++ scala Swift elixir|REST graphql grpc soap|json yaml toml xml protobuf avro csv "
    "parquet msgpack|png jpeg/jpg webp avif svg|bcrypt scrypt argon2/argon2id pbkdf2 md5 sha1/sha-1 sha256/sha-256|"
    "gzip brotli zstd lz4|debian ubuntu alpine fedora centos|bash zsh Fish powershell";

constexpr std::string_view k_values =
    "monday tuesday wednesday thursday friday saturday sunday|"
    "january february march april june july august september october november december|"
    "red green blue yellow orange purple teal pink grey/gray black white|english german french spanish chinese "
    "japanese|"
    "enable disable|allow/permit forbid/prohibit/ban/disallow/deny|accept reject/refuse|"
    "require/need/mandatory/compulsory optional|include exclude/omit|true false|before after|public private|"
    "manual/manually automatic/automatically|synchronous/synchronously asynchronous/asynchronously/async|"
    "ascending descending|open closed|visible/shown/show hidden/hide|mutable immutable|stateful stateless|"
    "tabs spaces|dark light|uppercase lowercase|singular plural|eager/eagerly lazy/lazily|strict lenient|"
    "optimistic pessimistic|inside/within outside|above below|like/love/prefer dislike/hate|formal informal/casual|"
    "short/brief/concise/terse verbose/detailed|squash rebase|sequential/sequentially/serially parallel random|"
    "encrypted plaintext|oldest newest|cents dollars|client-side server-side|inclusive exclusive|pass fail";

constexpr std::string_view k_scopes =
    "staging production/prod development/dev local/locally sandbox qa|frontend/front-end backend/back-end|"
    "linux macos windows ios android|mobile desktop web|unit integration e2e/end-to-end smoke|"
    "minimum/min maximum/max|inbound/incoming outbound/outgoing|internal external|upload download|input output|"
    "free paid pro enterprise premium trial|primary replica|chrome firefox safari|weekday weekend";

constexpr std::string_view k_synonyms =
    "keep/kept/retain/retention expire/expiry/expiration/ttl/lifetime/last/valid limit/cap/ceiling/quota "
    "store/save/persist delete/remove/erase/purge send/sent write/written/wrote build/built run/ran/execute "
    "take/took/taken make/made choose/chose/chosen begin/start repository/repo configuration/config/settings "
    "database/db documentation/docs application/app directory/folder/dir environment/env dependency/dep "
    "authentication/auth deploy/deployment verify/check answer/reply";

struct Entry {
  Sense sense;
  bool needs_capital = false;
};

using Table = std::unordered_map<std::string, Entry>;

// Tools are known by their spelling, and other words by their stem.
struct Tables {
  Table by_spelling;
  Table by_stem;
  size_t families = 0;

  Tables() {
    add(k_sole_tools, {.rivalry = Rivalry::tool, .is_sole = true});
    add(k_other_tools, {.rivalry = Rivalry::tool});
    add(k_values, {.rivalry = Rivalry::value});
    add(k_scopes, {.rivalry = Rivalry::scope});
    add(k_synonyms, {});
  }

  void add(std::string_view text, const Sense& kind) {
    const Rivalry rivalry = kind.rivalry;
    for (const std::string_view family : split(text, '|')) {
      const size_t number = rivalry == Rivalry::none ? 0 : ++families;
      for (const std::string_view member : split(family, ' ')) {
        const Sense sense{stem(to_lower_ascii(member.substr(0, member.find('/')))), rivalry, number, kind.is_sole};
        for (const std::string_view spelling : split(member, '/')) {
          if (rivalry == Rivalry::tool) {
            by_spelling.emplace(to_lower_ascii(spelling), Entry{sense, is_upper(spelling[0])});
          } else if (rivalry == Rivalry::scope) {
            // "production" and "product" have one stem.
            by_spelling.emplace(spelling, Entry{sense});
            by_spelling.emplace(std::string(spelling) + "s", Entry{sense});
          } else {
            by_stem.emplace(stem(spelling), Entry{sense});
          }
        }
      }
    }
  }
};

} // namespace

Sense sense_of(const Word& word) {
  static const Tables tables;
  const auto spelt = tables.by_spelling.find(word.folded);
  if (spelt != tables.by_spelling.end() && (!spelt->second.needs_capital || is_upper(word.text[0]))) {
    return spelt->second.sense;
  }
  std::string key = stem(word.folded);
  const auto stemmed = tables.by_stem.find(key);
  return stemmed == tables.by_stem.end() ? Sense{std::move(key)} : stemmed->second.sense;
}

} // namespace lumen::evidence
