// Clouds and hosting services. A service or a verb that is not named here is unknown, whatever it sounds like.
import type { ProgramEntry, ProgramTable } from './format.ts';
import {
  changes,
  deploys,
  group,
  reads,
  reveals,
  revealsHere,
  switches,
  unclear,
  withShared,
} from './remote.ts';

/** Each operation has options of its own, which only choose what is shown. */
const query: ProgramEntry = { anyOption: true, operands: 'data...', remote: 'reads' };

const awsChanges = `create-* delete-* update-* put-* modify-* set-* add-* remove-* attach-* detach-* start-* stop-*
  run-* terminate-* reboot-* restore-* register-* deregister-* associate-* disassociate-* authorize-* revoke-* enable-*
  disable-* tag-* untag-* send-* purge-* execute-* change-* rotate-* cancel-* invoke publish deploy`;

const service = (shown?: string, secret?: string) =>
  group({
    [awsChanges]: changes,
    [`describe-* list-* ${shown ?? ''}`]: query,
    ...(secret && { [secret]: reveals }),
  });

const aws = group(
  {
    [`autoscaling acm cloudtrail cloudwatch dynamodb efs elasticache elb elbv2 events organizations rds route53 sns
      sqs`]: service(
      'get-metric-data get-metric-statistics get-queue-attributes get-queue-url get-hosted-zone',
    ),
    cloudformation: service('validate-template'),
    ec2: service(
      '',
      'get-password-data describe-instance-attribute describe-launch-template-versions describe-vpn-connections',
    ),
    ecs: service('', 'describe-task-definition describe-tasks'),
    'ecr ecr-public codeartifact': service('', 'get-login get-login-password get-authorization-token'),
    eks: group({ ...service('', 'get-token').commands, 'update-kubeconfig': switches }),
    iam: service('get-user get-role get-policy get-policy-version get-role-policy'),
    kms: service('', 'decrypt generate-data-key'),
    // A function is shown with its variables.
    lambda: service('', 'list-functions list-versions-by-function get-function get-function-configuration'),
    logs: service('tail filter-log-events get-log-events'),
    s3: group({ ls: query, presign: revealsHere, 'cp mv rm sync mb rb website': changes }),
    s3api: service('head-bucket head-object get-bucket-location get-bucket-policy get-bucket-versioning'),
    secretsmanager: service('', 'get-secret-value batch-get-secret-value'),
    ssm: service('', 'get-parameter get-parameters get-parameters-by-path get-parameter-history'),
    sts: group({ 'get-caller-identity': query, 'assume-* get-*': reveals }),
    sso: group({ 'get-role-credentials': reveals, 'login logout': switches }),
    configure: group({ 'list list-profiles': {}, 'get export-credentials': revealsHere, '*': switches }),
    '*': group({ [awsChanges]: changes }),
  },
  { aims: 'aws' },
);

const verbs =
  'create delete update start stop restart reset resize patch set add remove enable disable import';
const resource = (more?: ProgramTable) =>
  group({ 'list describe show get-iam-policy': query, [verbs]: changes, deploy: deploys, ...more });
/** What is described with its variables or its metadata. */
const configured = resource({ 'describe show': reveals });

const gcloud = group(
  {
    'projects organizations services builds': resource({ log: query, submit: changes }),
    compute: group({
      instances: configured,
      'disks images snapshots networks addresses firewall-rules zones regions machine-types': resource(),
    }),
    container: group({ 'clusters node-pools images': resource({ 'get-credentials': switches }) }),
    run: group({ 'services revisions jobs': configured, deploy: deploys }),
    functions: configured,
    app: group({ 'services versions': configured, deploy: deploys }),
    'sql iam pubsub artifacts dns': group({
      'instances databases service-accounts roles topics subscriptions repositories managed-zones':
        resource(),
    }),
    logging: group({ read: query }),
    storage: group({ ls: query, buckets: resource(), 'cp mv rm rsync': changes }),
    secrets: resource({ versions: resource({ access: reveals, destroy: changes }) }),
    auth: group({
      list: {},
      'print-* describe': revealsHere,
      'application-default': group({ 'print-*': revealsHere }),
      '*': switches,
    }),
    config: group({
      // The settings can hold a proxy's password.
      'list get get-value': { operands: 'setting', otherwise: 'all' },
      'config-helper': revealsHere,
      configurations: group({ list: {}, '*': switches }),
      '*': switches,
    }),
    version: {},
  },
  { aims: 'gcloud' },
);

const keys = group({ 'list show': reveals, [verbs]: changes });
const az = group(
  {
    account: group({ 'show list': query, 'get-access-token': reveals, 'set clear': switches }),
    'login logout': switches,
    'group resource vm': resource(),
    aks: resource({ 'get-credentials': switches }),
    acr: resource({ credential: keys }),
    'webapp functionapp': resource({ config: group({ 'appsettings connection-string': keys }) }),
    keyvault: resource({ secret: resource({ 'show download': reveals }) }),
    storage: group({ account: resource({ keys, 'show-connection-string': reveals }) }),
    version: {},
  },
  { aims: 'az' },
);

/** Providers are programs, and a configuration can have them run others, even to make a plan. */
const provided: ProgramEntry = { ...unclear, does: ['runs'] };
const applies: ProgramEntry = { ...changes, does: ['runs', 'destroys'] };

const terraform = withShared(
  { oneDash: true, flags: '--no-color' },
  group(
    {
      'plan init get providers graph': { ...provided, kind: 'exact' },
      'apply destroy import refresh taint untaint force-unlock test': applies,
      // The state holds every password that a resource was given.
      'output show console': reveals,
      state: group({ list: reads(), 'show pull': reveals, 'mv rm push replace-provider': changes }),
      workspace: group({
        show: {},
        list: reads(),
        select: switches,
        'new delete': { ...changes, does: ['switches'] },
      }),
      validate: { flags: '--json', does: ['runs'] },
      // A difference is shown with its lines, those of a .tfvars file too.
      fmt: {
        flags: '--recursive',
        operands: 'writes...',
        otherwise: '.',
        whole: true,
        when: { '--check': { operands: 'lists...' }, '--diff': { does: ['secret'] } },
      },
      version: { flags: '--json' },
    },
    { options: { folder: '--chdir' }, aims: 'terraform', when: { '--version': { remote: 'none' } } },
  ),
);

const listed = reads('--json --all --prod', '--limit --format --environment --status');
const managed = group({
  'ls list info status view': listed,
  'add create delete destroy rm remove put set unset': changes,
});
/** It builds or serves the project on this machine. */
const develops: ProgramEntry = {
  anyOption: true,
  operands: 'mentions...',
  does: ['runs'],
  kind: 'free',
  when: { '-r --remote --live': { does: ['runs', 'unknown'] } },
};
const hosting = (target: string, commands: ProgramTable) =>
  withShared({ options: { target } }, group(commands, { aims: 'hosting' }));

export const clouds: ProgramTable = {
  aws: withShared(
    {
      flags: '--no-cli-pager --no-paginate',
      options: {
        text: '--region --output --query --color',
        target: '--profile',
        elsewhere: '--endpoint-url',
        // It logs each request with its session token.
        unsafe: '--debug= --cli-auto-prompt=',
      },
    },
    aws,
  ),
  gcloud: withShared(
    {
      flags: '-q --quiet',
      options: {
        text: '--filter --limit --region --zone --sort-by',
        fields: '--format --flatten',
        target: '--project',
        elsewhere: '--configuration --account --impersonate-service-account',
        unsafe: '--flags-file= --log-http= --access-token-file= --verbosity=',
      },
    },
    gcloud,
  ),
  gsutil: group(
    { 'ls du': reads('-ahlLrs'), 'cp mv rm rsync mb rb': changes },
    { flags: '-mq', aims: 'gcloud' },
  ),
  az: withShared(
    {
      options: {
        text: '-go --resource-group --output --query',
        target: '--subscription',
        unsafe: '--debug=',
      },
    },
    az,
  ),
  'terraform tofu': terraform,

  vercel: hosting('-S --scope', {
    'ls list whoami inspect logs': listed,
    'project projects domains alias dns teams': managed,
    env: group({ 'ls list pull': reveals, 'add rm remove update': changes }),
    pull: reveals,
    'dev build': develops,
    'deploy redeploy promote rollback rm remove': deploys,
    'link switch': switches,
  }),
  wrangler: hosting('-e --env --name --project-name', {
    'whoami tail': listed,
    'dev types': develops,
    'deployments versions d1 queues secret': managed,
    'kv r2 pages': group({ 'namespace bucket project deployment': managed, deploy: deploys }),
    auth: reveals,
    'deploy publish rollback delete': deploys,
  }),
  'fly flyctl': hosting('-a --app', {
    'status releases logs': { ...listed, flags: '-jn --json --all --no-tail' },
    'apps volumes ips certs secrets orgs checks': managed,
    auth: group({ whoami: listed, token: revealsHere }),
    'tokens config': reveals,
    'deploy launch destroy': deploys,
  }),
  'netlify ntl': hosting('--site', {
    'status sites:list functions:list': listed,
    'dev build': develops,
    'env:list env:get': reveals,
    'env:set env:unset env:import sites:create sites:delete': changes,
    deploy: deploys,
    'link unlink switch': switches,
  }),
};
