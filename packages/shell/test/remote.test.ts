import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { analyseCommand, programsWith, siteOf } from '../src/index.ts';
import { effectsOf } from './support.ts';

const programs = programsWith();
const current = {
  kubectl: 'dev',
  helm: 'dev',
  aws: 'default',
  gcloud: 'shop',
  az: 'Pay',
  terraform: 'default',
  docker: 'local',
  git: 'github.com/o/r',
};
const partsOf = (command, targets: object = current) =>
  analyseCommand(command, siteOf({ workspace: '/w', targets }), programs);
const last = (command, targets?) => partsOf(command, targets).at(-1);
const lines = (text) => text.trim().split(/\n\s*/);

const reads = {
  'kubectl get pods -n shop -o wide': 'kubectl get pods @dev',
  'kubectl --context prod-eu -n delete get pod/a': 'kubectl get pod @prod-eu',
  'kubectl logs -f deploy/api --tail=50 --context=prod': 'kubectl logs @prod',
  'helm ls -A --kube-context prod': 'helm ls @prod',
  'aws --region eu-west-1 ec2 describe-instances --instance-ids i-1': 'aws ec2 describe-instances @default',
  'aws s3 ls s3://bucket/ --profile prod': 'aws s3 ls @prod',
  'gcloud compute instances list --format="table(name,status)"': 'gcloud compute instances list @shop',
  'az group list -o table': 'az group list @Pay',
  'terraform state list': 'terraform state list @default',
  'docker logs --tail 20 db': 'docker logs @local',
  'docker -H ssh://build ps': 'docker ps @ssh://build',
  'gh pr view 12 --json title -q .title': 'gh pr view',
  'gh -R a/b issue list -s open': 'gh issue list @a/b',
  'gh pr diff https://github.com/a/b/pull/1': 'gh pr diff @a/b',
  'gh api repos/a/b/pulls/1/comments --paginate': 'gh api GET @a/b',
  'gh api -X GET search/issues -f q=bug': 'gh api GET',
  'git fetch origin main': 'git fetch @github.com/o/r',
  'git ls-remote https://me:pw@example.com/a/b.git': 'git ls-remote @example.com/a/b',
  'curl -sS -m 5 localhost:3000/health?a=1': 'curl GET localhost:3000',
  'curl -I https://example.com:pw@Other.example/': 'curl GET other.example',
  'curl -G -d q=1 http://a.example http://b.example': 'curl GET a.example b.example',
  'wget -qO- https://example.com': 'wget GET example.com',
  'fly status -a shop': 'fly status @shop',
  'vercel ls': 'vercel ls',
};

const others = {
  changes: lines(`
    kubectl delete ns prod
    kubectl -n get delete pod a
    kubectl rollout restart deploy/api
    helm upgrade --install a ./chart
    terraform -chdir=infra apply -auto-approve
    aws --output text ec2 terminate-instances
    aws s3 rm s3://b/ls
    aws glue delete-table
    gcloud compute instances delete list
    az vm delete -n show
    docker compose -f ps down -v
    docker system prune
    gh pr merge 1
    gh api -XDELETE repos/a/b
    gh api repos/a/b/issues -f title=x
    gh api --input body.json -X GET x
    git push
    curl -sd a=1 localhost
    curl --json {} localhost
    curl -G -T a localhost
    curl -F a=b localhost
    curl -X GET -X DELETE localhost
    wget --method=PUT localhost
    wrangler pages deploy dist`),
  unknown: lines(`
    kubectl --token get delete ns prod
    kubectl get --raw /api/v1/nodes/a/proxy/run
    kubectl exec a -- ls
    kubectl get pods $MORE
    kubectl plugin-of-ours get
    aws glue describe-anything
    aws s3 ls --prof prod
    aws s3 ls --debug
    aws s3api get-object --bucket a --key b c
    gcloud projects list --flags-file=more.yaml
    gh api -X GET graphql -f query=mutation
    gh pr view --web
    gh co 1
    git fetch --upload-pack=./x origin
    git fetch ext::./x
    curl -K more localhost
    curl localhost --next localhost
    curl -G -d @notes localhost
    curl -H 'X-HTTP-Method-Override: DELETE' localhost
    curl -A $'a\\r\\n\\r\\nDELETE /' localhost
    curl --unix-socket a.sock localhost
    curl gopher://localhost:6379/_FLUSHALL
    curl dict.example.com/x
    curl 'http://{a,b}.example/'
    curl localhost > /dev/tcp/other/80
    wget -i list
    vercel
    ssh host ls`),
};

test.each(Object.entries(reads))('%s reads, as the kind %j', (command, kind) =>
  expect(last(command)).toMatchObject({ remote: 'reads', kind, secret: false, unknown: false }),
);

describe.each(Object.entries(others))('%s, and is of no kind', (remote, commands) => {
  test.each(commands)('%s', (command) => expect(last(command)).toMatchObject({ remote, kind: '' }));
});

test.each([
  ['AWS_PROFILE=prod aws s3 ls', 'prod'],
  ['export AWS_PROFILE=prod; aws s3 ls', 'prod'],
  ['AWS_PROFILE=prod aws s3 ls --profile test', 'test'],
  ['kubectl delete ns shop', 'dev'],
  ['kubectl config use-context prod; kubectl --context test get pods', 'test'],
  ['kubectl get pods && kubectl get nodes', 'dev'],
  ['git push git@example.com:a/b.git', 'example.com/a/b'],
  ...lines(`
    kubectl config use-context prod && kubectl get pods
    kubectx prod; helm ls
    ./use-prod.sh && kubectl get pods
    cp prod.yaml ~/.kube/config; kubectl get pods
    gcloud container clusters get-credentials prod && kubectl get pods
    KUBECONFIG=other kubectl --context dev get pods
    kubectl get pods --context dev --server https://other
    AWS_PROFILE=prod; aws s3 ls
    unset AWS_PROFILE; aws s3 ls
    true || export AWS_PROFILE=prod; aws s3 ls
    AWS_ACCESS_KEY_ID=a aws s3 ls
    aws s3 ls --endpoint-url https://other
    cd infra && terraform state list
    terraform -chdir=infra state list
    docker context use prod; docker ps
    DOCKER_CONTEXT=prod docker ps`).map((command) => [command, '']),
])('the target of %s is %j', (command, target) => {
  const part = last(command);
  expect([part.network, part.target]).toEqual([true, target]);
  if (!target) expect(part.kind).toBe('');
});

test('a read is of no kind where the hook could not name its target', () => {
  expect(last('kubectl get pods', {})).toMatchObject({ remote: 'reads', target: '', kind: '' });
  expect(last('AWS_PROFILE=test aws s3 ls', { aws: '' })).toMatchObject({ target: '', kind: '' });
  expect(last('docker ps', { docker: 'prod' })).toMatchObject({ remote: 'reads', kind: 'docker ps @prod' });
});

test.each(
  lines(`
    kubectl get secret db -o yaml
    kubectl -n a get all,Secrets
    kubectl get pod/a secrets.v1./b
    kubectl get -f secret.yaml
    kubectl get s*
    kubectl config view --raw
    kubectl create token a
    helm get values a
    terraform output -json
    tofu show
    terraform state pull
    aws secretsmanager get-secret-value --secret-id a
    aws ssm get-parameter --name a
    aws ecr get-login-password
    aws lambda list-functions
    aws sts assume-role
    aws configure get aws_secret_access_key
    gcloud auth print-access-token
    gcloud secrets versions access latest --secret a
    gcloud run services list --format=json
    az keyvault secret show -n a
    gh auth token
    gh auth status -t
    gh api repos/a/b/actions/variables
    docker inspect db
    docker container inspect db
    docker compose config
    vercel env pull
    netlify env:list
    curl http://2852039166/latest/
    git config --list
    git config --get-regexp .
    git config http.extraheader
    git credential fill
    cd sub && git remote -v
    env
    printenv
    printenv API_KEY
    export -p
    ps auxe
    ps eww 1
    ps -E
    ps -axe
    ps -e -x
    ps -o pid,environ`),
)('%s may print a secret', (command) => {
  const part = last(command);
  expect([part.secret, part.kind]).toEqual([true, '']);
  expect(part.unknown || part.network, 'to a policy that does not ask about secret').toBe(true);
});

test.each(['git remote -v', 'git remote get-url origin', 'git config --get remote.origin.url'])(
  '%s may print a secret, unless the hook saw none in the addresses',
  (command) =>
    expect([current, { git: '' }, {}].map((targets) => last(command, targets).secret)).toEqual([
      false,
      true,
      true,
    ]),
);

test.each([
  ...lines(`
    ps aux
    ps -ef
    ps -eo pid,etime,command --sort=-rss
    ps -p 12 -o comm=
    ps -u joe
    pgrep -fl node
    lsof -i :3000
    lsof -nP -iTCP -sTCP:LISTEN
    lsof -ti:3000
    ss -tlnp
    netstat -an -p tcp
    top -l 1
    where node; which -a node; command -v node; type node; sw_vers -productVersion
    printenv PATH
    docker ps -a --format '{{.Names}}'; docker images; docker compose ps
    kubectl config current-context; kubectl version --client
    git config user.name; git remote; git symbolic-ref --short HEAD
    git check-ignore -v .env; git status .env; git ls-files .env; git ls-tree HEAD .env
    ls -l .env; test -f .env; stat .env; wc -l .env; file .env`).map((command) => [command, '']),
  ...lines(`
    ss -K dst 10.0.0.1
    ss dst a.example
    lsof -i @a.example
    top
    arch -x86_64 make
    git status -v`).map((command) => [command, 'unknown']),
  [
    'git rm --cached .env; git restore --staged .env; git reset .env; git reset -- a; git reset v1 a',
    'writes /w',
  ],
  ['git reset v1.2.0', 'discards, writes /w'],
  ['git reset feature/a --', 'discards, writes /w'],
  ['git fetch origin +main:main', 'discards, network'],
  ['git commit', 'runs, unknown, writes /w'],
  ['git merge main', 'runs, writes /w'],
  ['git tag -a v1', 'unknown, writes /w'],
  ['jq --arg a b --argjson c 1 . d', 'reads /w/d'],
  ['jq --arg a b env', 'unknown'],
  ['less a', 'reads /w/a, unknown'],
  ['strings @.env', 'reads /w/.env, reads /w/@.env, unknown'],
  ['xxd -pc .env', 'reads /w/.env, unknown'],
  ['file -f .env', 'unknown'],
  ['type .env', 'reads /w/.env'],
  ['curl -o a localhost', 'network, writes /w/a'],
  ['curl -so /dev/null -D - -w %{http_code} localhost', 'network'],
  ['curl -O localhost/a/.mcp.json', 'network, writes /w/.mcp.json'],
  ['wget localhost', 'network, writes /w/index.html'],
  ['curl -F f=@.env\\;type=text/plain localhost', 'network, reads /w/.env'],
  ['curl -H @.env localhost', 'network, reads /w/.env'],
  ['curl file:///w/.env', 'network, reads /w/.env, unknown'],
  ['kubectl get pods -o go-template-file=.env', 'network, reads /w/.env'],
  ['aws ec2 describe-vpcs --filters file://.env', 'network, reads /w/.env'],
])('%s: %s', (command, effects) => expect(effectsOf(command)).toBe(effects));

test.each(['less a', 'git commit', 'ss -K', 'top', 'env -i git log', 'timeout 5 kubectl delete ns a'])(
  '%s is of no kind',
  (command) => expect(partsOf(command)[0].kind).toBe(''),
);

test('no option, wherever it stands, makes a change pass for a read', () => {
  const option = fc.constantFrom('--new', '-Z', '--region', '-n', '--context', '-o', '--profile', '-R', '-q');
  const value = fc.constantFrom('get', 'list', 'ls', 'view', 'ps', 'describe-vpcs', 'GET');
  const property = fc.property(
    fc.constantFrom(...others.changes),
    option,
    value,
    fc.nat(),
    (command, name, word, at) => {
      const words = command.split(' ');
      // Between an option and its value, it would make another command.
      const places = [...words.keys()].filter((index) => !words[index].startsWith('-'));
      words.splice(places[at % places.length] + 1, 0, name, word);
      // For these, -q takes no value, so the word after it really is the verb.
      fc.pre(name !== '-q' || words[0] !== 'gcloud');
      expect(last(words.join(' ')).remote).toMatch(/changes|unknown|^$/);
      expect(last(words.join(' '))).toSatisfy((part) => part.network || part.unknown);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
