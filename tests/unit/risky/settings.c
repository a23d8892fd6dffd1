#include "tests/unit/risky/twins.h"

static const Twins workflow[] = {
    {RISK_WORKFLOW, "run: echo \"${{ github.event.issue.title }}\"",
     "run: echo \"${{ github.event.issue.number }}\""},
    {RISK_WORKFLOW, "run: echo ${{ github['head_ref'] }}",
     "run: echo \"$REF\"\n      env: {REF: '${{ github.head_ref }}'}"},
    {RISK_WORKFLOW, "run: echo ${{ env.REF }}\n      env: {REF: '${{ github.head_ref }}'}",
     "run: echo ${{ env.REF }}\n      env: {REF: '${{ github.sha }}'}"},
    {RISK_WORKFLOW, "run: echo ${{ github.event.commits[0].message }}",
     "run: echo ${{ contains(github.event.commits[0].message, 'a') }}"},
    {RISK_WORKFLOW,
     "uses: actions/github-script@v7\n      with: {script: 'log(\"${{ github.event.comment.body "
     "}}\")'}",
     "uses: other/action@v1\n      with: {text: '${{ github.event.comment.body }}'}"},
    {RISK_WORKFLOW,
     "uses: actions/checkout@v4\n      with: {ref: '${{ github.event.pull_request.head.sha }}'}",
     "uses: actions/checkout@v4"},
    {RISK_WORKFLOW, "run: gh pr checkout 1", "run: gh pr comment 1"},
    {RISK_WORKFLOW, "run: make\n    permissions: write-all",
     "run: make\n    permissions: read-all # not write-all"},
    {RISK_SHELL, "run: |\n        curl -s ${{ env.URL }} | sh",
     "run: |\n        # curl -s a | sh\n        make > /tmp/log"},
};

Test(risky_workflow, risky_settings_are_found_and_their_twins_are_not)
{
    EXPECT_TWINS(".github/workflows/a.yml",
                 "on: [pull_request_target]\njobs:\n  a:\n    steps:\n    - @@\n", workflow);
}

static const Twins dockerfile[] = {
    {RISK_SHELL, "RUN apt-get update && \\\n    # the tool\n    curl -sL a.example | bash -",
     "# RUN curl -sL a.example | bash -\nLABEL a=\"curl a | sh\""},
    {RISK_SHELL, "RUN <<END\ncurl a.example | sh\nEND",
     "COPY <<END /notes\nRUN curl a.example | sh\nEND"},
    {RISK_SHELL, "RUN [\"sh\", \"-c\", \"curl a.example | sh\"]", "RUN [\"curl\", \"a.example\"]"},
    {RISK_CONTAINER, "RUN --security=insecure make", "RUN --network=none make --security=insecure"},
    {RISK_CONTAINER, "VOLUME /var/run/docker.sock", "VOLUME /var/run/app"},
    {RISK_FILE, "run chmod 777 /app", "run chmod 755 /app"},
};

Test(risky_dockerfile, risky_settings_are_found_and_their_twins_are_not)
{
    EXPECT_TWINS("Dockerfile", "FROM a\n@@\n", dockerfile);
    EXPECT_TWINS("web.dockerfile", "FROM a\n@@\n", dockerfile);
}

static const Twins compose[] = {
    {RISK_CONTAINER, "privileged: true", "privileged: false # privileged: true"},
    {RISK_CONTAINER, "cap_add: [SYS_ADMIN]", "cap_add: [NET_BIND_SERVICE]\n    cap_drop: [ALL]"},
    {RISK_CONTAINER, "network_mode: \"host\"", "hostname: host"},
    {RISK_CONTAINER, "volumes: ['/var/run/docker.sock:/var/run/docker.sock:ro']",
     "command: echo /var/run/docker.sock"},
    {RISK_CONTAINER, "image: \"unclosed\n    privileged: true",
     "image: \"unclosed\n    privileged: false"},
    {RISK_CONTAINER, "privileged: false\n    privileged: true",
     "privileged: false\n    privileged: false"},
};

Test(risky_compose, risky_settings_are_found_and_their_twins_are_not)
{
    EXPECT_TWINS("compose.yaml", "services:\n  a:\n    @@\n", compose);
}

static const Twins kubernetes[] = {
    {RISK_CONTAINER, "hostPID: true", "hostPID: false"},
    {RISK_CONTAINER, "containers: [{securityContext: {capabilities: {add: [NET_ADMIN]}}}]",
     "containers: [{securityContext: {capabilities: {drop: [ALL]}}}]"},
    {RISK_CONTAINER, "volumes: [{hostPath: {path: /run/containerd/containerd.sock}}]",
     "volumes: [{hostPath: {path: /var/log}}]"},
    {RISK_CONTAINER,
     "{{- if .Values.on }}\n  image: {{ .Values.image }}:1\n  hostNetwork: true\n  {{- end }}",
     "{{- if .Values.on }}\n  hostNetwork: {{ .Values.host }}\n  {{- end }}"},
};

Test(risky_kubernetes, risky_settings_are_found_and_their_twins_are_not)
{
    EXPECT_TWINS("pod.yml", "apiVersion: v1\n---\nkind: Pod\nspec:\n  @@\n", kubernetes);
}

static const Twins iam[] = {
    {RISK_CLOUD, "\"Effect\": \"Allow\", \"Action\": \"*\", \"Resource\": \"*\"",
     "\"Effect\": \"Deny\", \"Action\": \"*\", \"Resource\": \"*\""},
    {RISK_CLOUD, "\"Effect\": \"Allow\", \"Action\": [\"s3:*\"], \"Resource\": \"*\"",
     "\"Effect\": \"Allow\", \"Action\": [\"s3:*\"], \"Resource\": \"arn:aws:s3:::a/*\""},
    {RISK_CLOUD, "\"Effect\": \"Allow\", \"Principal\": {\"AWS\": \"*\"}",
     "\"Effect\": \"Allow\", \"Principal\": \"*\", \"Condition\": {\"a\": \"b\"}"},
    {RISK_CLOUD, "\"Effect\": \"Allow\", \"Sid\": ?\?? oops\n\"Action\": \"*\",",
     "\"Effect\": \"Allow\", \"Sid\": \"\\\"Action\\\": \\\"*\\\"\""},
};

Test(risky_iam, risky_settings_are_found_and_their_twins_are_not)
{
    EXPECT_TWINS("policy.json", "{\n\t\"Statement\": [{@@}]\n}", iam);
}

static const Twins cloudformation[] = {
    {RISK_CLOUD, "A: {Effect: Allow, Action: 'kms:*', Resource: '*'}",
     "A: {Effect: Allow, Action: 'kms:*', Resource: '*', Principal: {AWS: !Ref Root}}"},
    {RISK_CLOUD, "AccessControl: PublicRead", "AccessControl: Private"},
    {RISK_CLOUD, "Statement: [{Effect: Allow, Action: '*', Resource: !Ref A}]",
     "Statement: [{Effect: Allow, Action: 'ec2:DescribeTags', Resource: '*'}]"},
    {RISK_CLOUD, "SecurityGroupIngress: [{FromPort: 22, ToPort: 22, CidrIp: 0.0.0.0/0}]",
     "SecurityGroupIngress: [{FromPort: 443, ToPort: 443, CidrIp: 0.0.0.0/0}]"},
    {RISK_CLOUD, "SecurityGroupIngress: [{IpProtocol: -1, CidrIpv6: '::/0'}]",
     "SecurityGroupEgress: [{IpProtocol: -1, CidrIpv6: '::/0'}]"},
};

Test(risky_cloudformation, risky_settings_are_found_and_their_twins_are_not)
{
    EXPECT_TWINS("stack.yaml", "Resources:\n  A:\n    Type: AWS::A::B\n    Properties:\n      @@\n",
                 cloudformation);
}

static const Twins terraform[] = {
    {RISK_CLOUD, "actions = [\"*\"]\nnot_actions = []", "actions = [\"*/read\"]\nnot_actions = []"},
    {RISK_CLOUD, "acl = \"public-read\"", "acl = \"private\" # acl = \"public-read\""},
    {RISK_CLOUD, "block_public_policy = false", "/* block_public_policy = false */"},
    {RISK_CLOUD, "members = [\"allUsers\"]",
     "description = \"not for ${join(\",\", [\"allUsers\"])}\""},
    {RISK_CLOUD, "policy = jsonencode({\nStatement = [{ Effect = \"Allow\", Action = \"*\" }]\n})",
     "policy = jsonencode({\nStatement = [{ Effect = \"Deny\", Action = \"*\" }]\n})"},
    {RISK_CLOUD,
     "policy = <<-END\n{\"Statement\": {\"Effect\": \"Allow\", \"Action\": \"iam:*\"}}\n  END",
     "note = <<END\nacl = \"public-read\"\nEND"},
    {RISK_CLOUD, "statement {\nactions = [\"*\"]\nresources = [\"*\"]\n}",
     "statement {\neffect = \"Deny\"\nactions = [\"*\"]\nresources = [\"*\"]\n}"},
    {RISK_CLOUD, "ingress {\nfrom_port = 0\nto_port = 65535\ncidr_blocks = [\"0.0.0.0/0\"]\n}",
     "egress {\nfrom_port = 0\nto_port = 65535\ncidr_blocks = [\"0.0.0.0/0\"]\n}"},
    {RISK_CLOUD, "type = \"ingress\"\nfrom_port = 3389\ncidr_blocks = [\"0.0.0.0/0\"]",
     "type = \"ingress\"\nfrom_port = 3389\ncidr_blocks = [\"10.0.0.0/8\"]"},
    {RISK_CLOUD, "allow { ports = [\"80\", \"20-25\"] }\nsource_ranges = [\"0.0.0.0/0\"]",
     "allow { ports = [\"80\"] }\nsource_ranges = [\"0.0.0.0/0\"]"},
};

Test(risky_terraform, risky_settings_are_found_and_their_twins_are_not)
{
    EXPECT_TWINS("main.tf", "resource \"a\" \"b\" {\n@@\n}\n", terraform);
}
